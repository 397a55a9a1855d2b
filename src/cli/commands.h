/* Every command, each defined in the file of its name. */
#ifndef WT_CLI_COMMANDS_H
#define WT_CLI_COMMANDS_H

#include "cli/cli.h"

#endif
