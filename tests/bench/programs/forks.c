/* Forks as many children as the argument says, one after another. They do nothing. */
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    for (int left = atoi(argv[1]); left; left--) {
        if (fork() == 0)
            _exit(0);
        wait(NULL);
    }
    return 0;
}
