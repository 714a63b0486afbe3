/* t_level8 reaches the program's t_level0 by 4^8 different paths. */
#ifndef MANY_PATHS_H
#define MANY_PATHS_H

#include "probe.h"

void t_level0(void);

#define LEVEL(name, below)                                                                         \
    FRAME void name(void)                                                                          \
    {                                                                                              \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
        CALL(below());                                                                             \
    }

LEVEL(t_level1, t_level0)
LEVEL(t_level2, t_level1)
LEVEL(t_level3, t_level2)
LEVEL(t_level4, t_level3)
LEVEL(t_level5, t_level4)
LEVEL(t_level6, t_level5)
LEVEL(t_level7, t_level6)
LEVEL(t_level8, t_level7)

#endif
