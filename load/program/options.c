#include "program/program.h"

#include "base/nearest.h"
#include "base/units.h"

#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const double quick_flops = 2e7, most_steps = 1e9, most_time_s = 86400;

/* Above any letter, so that an unknown short option is not taken for one of these. */
enum { FLOPS = 256, QUICK, THREADS, PIN, CPUS, GPU_INDEX, SEED, TIME, STEPS, JSON, VERSION };

static const struct option known[] = {
    {"flops", required_argument, NULL, FLOPS},
    {"quick", no_argument, NULL, QUICK},
    {"threads", required_argument, NULL, THREADS},
    {"pin", no_argument, NULL, PIN},
    {"cpus", required_argument, NULL, CPUS},
    {"gpu-index", required_argument, NULL, GPU_INDEX},
    {"seed", required_argument, NULL, SEED},
    {"time", required_argument, NULL, TIME},
    {"steps", required_argument, NULL, STEPS},
    {"json", no_argument, NULL, JSON},
    {"version", no_argument, NULL, VERSION},
    {"help", no_argument, NULL, 'h'},
    {0},
};

void load_print_help(const load_program *program) {
    printf("Usage: %s COMMAND [OPTION...]\n\n"
           "Five kinds of training step with the same number of FLOPs, for `wattle study`.\n\n"
           "Commands:\n"
           "  sizes [FAMILY...]  print the shape, FLOPs and bytes of a step\n"
           "  run [FAMILY...]    run one window of each\n"
           "  check              test the gradients, and that the loss falls\n"
           "  serve              take `prepare FAMILY` and `run LENGTH` on stdin\n\n"
           "Families: dense, conv, recurrent, embedding, sparse, reference\n\n"
           "Options:\n"
           "  --flops N          FLOPs a step, from 1e7 to 1e11 (1e%.0f)\n"
           "  --quick            --flops 2e7\n"
           "  --time TIME        the length of run's windows (1s)\n"
           "  --steps N          or their steps\n"
           "  --threads N        CPU threads, at most 256 (%s)\n"
           "  --pin              pin each thread to a CPU\n"
           "  --cpus LIST        pin a thread to each of these, as in 0-3,8\n"
           "%s"
           "  --seed N           seeds the data and the first weights (1)\n"
           "  --json             print lines of JSON in place of text\n"
           "  --version          print the version\n",
           program->name, log10(program->default_flops), program->open_gpu ? "1" : "one a core",
           program->open_gpu ? "  --gpu-index N      the GPU, as CUDA counts them (0)\n" : "");
}

static bool parse_whole(const char *name, const char *text, double least, double most,
                        double *value, wattle_error *error) {
    if (!wt_number_parse(text, value)) {
        return wt_bad_input(error, "%s is \"%s\", which is no number", name, text);
    }
    return wt_check_whole(name, *value, least, most, error);
}

static bool parse_steps(const char *name, const char *text, load_length *length,
                        wattle_error *error) {
    double steps;
    if (!parse_whole(name, text, 1, most_steps, &steps, error)) {
        return false;
    }
    *length = (load_length){.steps = (size_t)steps};
    return true;
}

static bool parse_time(const char *text, load_length *length, wattle_error *error) {
    double time_s;
    if (!wt_quantity_parse(text, WT_SECONDS, NAN, &time_s) || time_s <= 0 || time_s > most_time_s) {
        wt_error_set(error, WATTLE_BAD_INPUT, "\"%s\" is not a time of up to a day", text);
        return wt_remedy(error, "give it a unit, as in 2s or 500ms");
    }
    *length = (load_length){.time_s = time_s};
    return true;
}

bool load_parse_length(const char *text, load_length *length, wattle_error *error) {
    double number;
    return wt_number_parse(text, &number) ? parse_steps("the number of steps", text, length, error)
                                          : parse_time(text, length, error);
}

static bool refuse_option(const load_program *program, int found, const char *word,
                          wattle_error *error) {
    if (found == ':' || optopt >= FLOPS) {
        return wt_bad_input(error, "%.*s %s", (int)strcspn(word, "="), word,
                            found == ':' ? "needs a value" : "takes no value");
    }
    if (optopt) {
        wt_error_set(error, WATTLE_BAD_INPUT, "there is no option -%c", optopt);
        return wt_remedy(error, "see %s --help", program->name);
    }
    char name[80];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    wt_nearest nearest = {.typed = name};
    for (const struct option *option = known; option->name; option++) {
        wt_nearest_offer(&nearest, option->name);
    }
    wt_error_set(error, WATTLE_BAD_INPUT, "there is no option --%s", name);
    return nearest.best ? wt_remedy(error, "did you mean --%s?", nearest.best)
                        : wt_remedy(error, "see %s --help", program->name);
}

/* What is settled only once every option has been seen. */
typedef struct {
    double threads, gpu_index, seed;
    const char *cpus;
    bool pin;
} pending;

static bool take_option(int option, load_options *options, pending *p, wattle_error *error) {
    options->has_window |= option == TIME || option == STEPS;
    options->json |= option == JSON;
    options->help |= option == 'h';
    options->version |= option == VERSION;
    p->pin |= option == PIN;
    switch (option) {
    case FLOPS:
        return parse_whole("--flops", optarg, LOAD_LEAST_FLOPS, LOAD_MOST_FLOPS, &options->flops,
                           error);
    case QUICK:
        options->flops = quick_flops;
        return true;
    case THREADS:
        return parse_whole("--threads", optarg, 1, LOAD_MOST_THREADS, &p->threads, error);
    case CPUS:
        p->cpus = optarg;
        return true;
    case GPU_INDEX:
        return options->program->open_gpu
                   ? parse_whole("--gpu-index", optarg, 0, 1023, &p->gpu_index, error)
                   : wt_bad_input(error, "--gpu-index is for wattle-load-cuda");
    case SEED:
        return parse_whole("--seed", optarg, 0, UINT32_MAX, &p->seed, error);
    case TIME:
        return parse_time(optarg, &options->window, error) || wt_at(error, "--time");
    case STEPS:
        return parse_steps("--steps", optarg, &options->window, error);
    default:
        return true;
    }
}

bool load_parse_options(int argc, char **argv, load_options *options, wattle_error *error) {
    const load_program *program = options->program;
    options->flops = program->default_flops;
    options->window.time_s = 1;
    /* One thread is enough to drive a GPU. */
    pending p = {.seed = 1, .threads = program->open_gpu ? 1 : 0};
    for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
        if (option == '?' || option == ':') {
            return refuse_option(program, option, argv[optind - 1], error);
        }
        if (!take_option(option, options, &p, error)) {
            return false;
        }
    }
    options->operands = argv + optind;
    options->seed = (uint32_t)p.seed;
    options->gpu_index = (int)p.gpu_index;
    return load_threads_choose((size_t)p.threads, p.pin, p.cpus, &options->threads, error);
}
