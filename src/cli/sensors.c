#include "cli/commands.h"

#include <wattle/run.h>

static int list_sensors(const cli_args *args, wattle_error *error) {
    if (!cli_check_outputs(args, error)) {
        return (int)error->status;
    }
    bool usable = false;
    int status = cli_deliver(args, wattle_sensors(&usable, error), stdout, error);
    return status != 0 || usable ? status : WATTLE_NO_SENSOR;
}

static const cli_option options[] = {CLI_OUTPUT_OPTIONS, {0}};

const cli_command cli_sensors = {
    .name = "sensors",
    .summary = "list this machine's energy sensors, and how to enable the rest",
    .usage = "sensors [--json FILE] [--csv FILE]",
    .description =
        "Lists the energy sensors, what each reads over half a second, and which of them\n"
        "wattle run adds up. For any that cannot be used it says why, and what to do.\n"
        "The exit status is 3 if none can be read.",
    .options = options,
    .examples = "wattle sensors\n"
                "wattle sensors --json -\n"
                "CUDA_VISIBLE_DEVICES=2 wattle sensors",
    .run = list_sensors,
};
