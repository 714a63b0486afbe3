/* The templates once more, for a run that switches counting off or traces its calls. */
#define SCRIPTED 1
#define fast_path_templates fast_path_scripted_templates
#include "tool/instrument/templates.S"
