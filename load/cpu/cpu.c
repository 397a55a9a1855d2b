#include "cpu/cpu.h"

#include "cpu/processor.h"

#include <stdlib.h>
#include <string.h>

/* Less than this is done sooner than it is handed out. */
enum { LEAST_SHARED = 4096 };

typedef struct {
    load_loop *loop;
    const void *operands;
    size_t rows, columns;
    size_t sums; /* floats */
    const load_cpu *cpu;
} spread_loop;

static void run_part(const void *context, load_part part) {
    const spread_loop *s = context;
    float *sums = load_cpu_scratch(s->cpu, part.index);
    memset(sums, 0, s->sums * sizeof *sums);
    s->loop(s->operands, load_share(part, s->rows, s->columns == 1 ? 16 : 1), sums);
}

/* Shares a loop's rows among the threads. */
static bool spread(load_cpu *cpu, spread_loop s) {
    s.cpu = cpu;
    if (!load_cpu_reserve(cpu, s.sums)) {
        return false;
    }
    if (s.sums == 0 && s.rows * s.columns < LEAST_SHARED) {
        run_part(&s, (load_part){0, 1});
    } else {
        load_pool_run(cpu->pool, run_part, &s);
    }
    return true;
}

static void spread_spmm(load_device *device, const load_spmm *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->spmm, o, o->matrix.rows, .columns = o->columns});
}

static void spread_bias_forward(load_device *device, const load_bias *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->bias_forward, o, o->rows, .columns = o->columns});
}

static void spread_bias_backward(load_device *device, const load_bias *o) {
    load_cpu *cpu = (load_cpu *)device;
    size_t n = o->columns;
    if (spread(cpu, (spread_loop){cpu->loops->bias_backward, o, o->rows, n, .sums = n})) {
        load_cpu_total(cpu, 0, (load_range){0, n}, o->dbias);
    }
}

static void spread_squash_forward(load_device *device, const load_squash *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->squash_forward, o, o->rows, .columns = o->columns});
}

static void spread_squash_backward(load_device *device, const load_squash *o) {
    load_cpu *cpu = (load_cpu *)device;
    size_t n = o->columns;
    if (spread(cpu, (spread_loop){cpu->loops->squash_backward, o, o->rows, n, .sums = 2 * n})) {
        load_cpu_total(cpu, 0, (load_range){0, n}, o->dbias);
        load_cpu_total(cpu, n, (load_range){0, n}, o->dgain);
    }
}

static void spread_cell_forward(load_device *device, const load_cell *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->cell_forward, o, o->rows, .columns = o->columns});
}

static void spread_cell_backward(load_device *device, const load_cell *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->cell_backward, o, o->rows, .columns = o->columns});
}

static void spread_bags_forward(load_device *device, const load_bags *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->bags_forward, o, o->bags, .columns = o->columns});
}

static void spread_bags_descend(load_device *device, const load_bags *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->bags_descend, o, o->table_rows, .columns = o->columns});
}

static void spread_fit(load_device *device, const load_fit *o) {
    load_cpu *cpu = (load_cpu *)device;
    double part;
    cpu->squared_error = 0;
    if (spread(cpu, (spread_loop){cpu->loops->fit, o, o->count, 1, .sums = 2})) {
        for (size_t thread = 0; thread < cpu->threads; thread++) {
            memcpy(&part, load_cpu_scratch(cpu, thread), sizeof part);
            cpu->squared_error += part;
        }
    }
}

static void spread_descend(load_device *device, const load_descent *o) {
    load_cpu *cpu = (load_cpu *)device;
    spread(cpu, (spread_loop){cpu->loops->descend, o, o->count, .columns = 1});
}

static void release(load_device *device, void *memory) {
    (void)device;
    free(memory);
}

static void copy(load_device *device, void *to, const void *from, size_t bytes) {
    (void)device;
    memcpy(to, from, bytes);
}

static double squared_error(load_device *device) {
    return ((load_cpu *)device)->squared_error;
}

static bool wait(load_device *device, wattle_error *error) {
    load_cpu *cpu = (load_cpu *)device;
    bool failed = cpu->out_of_memory;
    cpu->out_of_memory = false;
    return !failed || wt_no_memory(error);
}

static void close_cpu(load_device *device) {
    load_cpu *cpu = (load_cpu *)device;
    load_pool_free(cpu->pool);
    free(cpu->scratch);
    free(cpu);
}

static const load_device operations = {
    .free_bytes = load_cpu_free_bytes,
    .allocate = load_cpu_allocate,
    .release = release,
    .upload = copy,
    .download = copy,
    .gemm = load_cpu_gemm,
    .conv = load_cpu_conv,
    .spmm = spread_spmm,
    .bias_forward = spread_bias_forward,
    .bias_backward = spread_bias_backward,
    .squash_forward = spread_squash_forward,
    .squash_backward = spread_squash_backward,
    .cell_forward = spread_cell_forward,
    .cell_backward = spread_cell_backward,
    .bags_forward = spread_bags_forward,
    .bags_descend = spread_bags_descend,
    .fit = spread_fit,
    .descend = spread_descend,
    .squared_error = squared_error,
    .wait = wait,
    .close = close_cpu,
};

load_device *load_cpu_open(const load_threads *threads, wattle_error *error) {
    load_cpu *cpu = malloc(sizeof *cpu);
    if (!cpu) {
        (void)wt_no_memory(error);
        return NULL;
    }
    *cpu = (load_cpu){.device = operations,
                      .pool = load_pool_new(threads, error),
                      .threads = threads->count,
                      .loops = load_best_loops()};
    if (!cpu->pool) {
        close_cpu(&cpu->device);
        return NULL;
    }
    load_describe_processor(&cpu->device);
    return &cpu->device;
}
