/* A GPU that idles at 5 W, and uses whatever load.py says on top of that. Its counter is worked
 * out from the clock when it is read, so it is right however busy the real machine is. It is lost
 * while the file that FAKE_STUDY_LOST names exists. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { SUCCESS = 0, GPU_IS_LOST = 15 };
static const double IDLE_W = 5;

int nvmlInit_v2(void);
int nvmlDeviceGetCount_v2(unsigned *count);
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device);
int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *energy_mj);

int nvmlInit_v2(void) {
    return SUCCESS;
}

int nvmlDeviceGetCount_v2(unsigned *count) {
    *count = 1;
    return SUCCESS;
}

int nvmlDeviceGetHandleByIndex_v2(unsigned index, void **device) {
    static char only;
    (void)index;
    *device = &only;
    return SUCCESS;
}

/* The file holds the joules before the latest piece of work, and that one's watts, start and end.
 */
static double work_j(double now_s) {
    const char *path = getenv("FAKE_STUDY_WORK");
    FILE *file = path ? fopen(path, "r") : NULL;
    char text[200] = "";
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    char *rest = text;
    double before_j = strtod(rest, &rest);
    double power_w = strtod(rest, &rest);
    double start_s = strtod(rest, &rest);
    double end_s = strtod(rest, &rest);
    return before_j + power_w * (now_s < start_s ? 0 : (now_s < end_s ? now_s : end_s) - start_s);
}

int nvmlDeviceGetTotalEnergyConsumption(void *device, unsigned long long *energy_mj) {
    (void)device;
    const char *lost = getenv("FAKE_STUDY_LOST");
    if (lost && access(lost, F_OK) == 0) {
        return GPU_IS_LOST;
    }
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    double now_s = (double)now.tv_sec + (double)now.tv_nsec / 1e9;
    *energy_mj = (unsigned long long)(1000 * (IDLE_W * now_s + work_j(now_s)));
    return SUCCESS;
}
