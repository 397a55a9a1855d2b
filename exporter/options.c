#include "options.h"

#include "listen.h"

static const cli_option options[] = {
    {"listen", "ADDRESS", "PORT, on localhost, or HOST:PORT (127.0.0.1:" EXPORTER_PORT ")",
     CLI_ONCE},
    {"interval", "TIME", "what power is averaged over, from 1s to 1h (5s)", CLI_ONCE},
    {"gpus", "LIST", "which GPUs to count: indices, UUIDs, all or none", CLI_ONCE},
    {"require-sensor", NULL, "exit with status 3 rather than serve no energy", CLI_ONCE},
    {"version", NULL, "print the release", CLI_ONCE},
    {0},
};

const cli_command exporter_command = {
    .name = "wattle-exporter",
    .summary = "this machine's energy and power, for Prometheus",
    .usage = "wattle-exporter [OPTIONS]",
    .description = "Serves energy counters and power at /metrics, for the machine and for each of\n"
                   "its sensors, until it is stopped. Counters never go backward, whatever the\n"
                   "hardware's do. It has no password and no TLS, and listens on localhost unless\n"
                   "told otherwise.",
    .options = options,
    .examples = "wattle-exporter\n"
                "wattle-exporter --listen 0.0.0.0:" EXPORTER_PORT " --require-sensor",
    .is_program = true,
};
