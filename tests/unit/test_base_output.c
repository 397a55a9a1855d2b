/* Files are written whole or not at all. */
#include "support.h"

#include "base/output.h"

#include <dirent.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_proc = true;

/* In place of libc's. Without /proc a file with no name is of no use, as if this were NFS. */
int access(const char *name, int type) {
    bool hidden = !has_proc && strncmp(name, "/proc/", 6) == 0;
    return faccessat(AT_FDCWD, hidden ? "" : name, type, 0);
}

static bool write_text(const void *text, FILE *stream, wattle_error *error) {
    (void)error;
    fputs(text, stream);
    return true;
}

static bool write_then_fail(const void *text, FILE *stream, wattle_error *error) {
    fputs(text, stream);
    fflush(stream);
    return wt_fail(error, "gave up");
}

static bool write_then_die(const void *text, FILE *stream, wattle_error *error) {
    write_then_fail(text, stream, error);
    return raise(SIGKILL) == 0;
}

static const char *contents(const char *path) {
    static char text[64];
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

static size_t files_here(void) {
    DIR *folder = opendir(".");
    size_t entries = 0;
    while (folder && readdir(folder)) {
        entries++;
    }
    assert_true(folder && closedir(folder) == 0);
    return entries - 2;
}

static bool count_files(const void *count, FILE *stream, wattle_error *error) {
    **(size_t *const *)count = files_here();
    return write_text("", stream, error);
}

static void enter_new_folder(void) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", scratch_file("anchor", ""));
    char name[] = "caseXXXXXX";
    assert_int_equal(chdir(dirname(path)), 0);
    assert_non_null(mkdtemp(name));
    assert_int_equal(chdir(name), 0);
}

static mode_t mode_of(const char *path) {
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return info.st_mode;
}

static void a_new_file_obeys_the_umask_and_an_old_keeps_its_mode(void **state) {
    (void)state;
    enter_new_folder();
    mode_t previous = umask(027);
    assert_true(wt_output_save("out", write_text, "first", NULL));
    umask(previous);
    assert_int_equal(mode_of("out") & 0777, 0640);
    assert_int_equal(chmod("out", 0600), 0);
    assert_true(wt_output_save("out", write_text, "new", NULL));
    assert_int_equal(mode_of("out") & 0777, 0600);
    assert_string_equal(contents("out"), "new");
    assert_int_equal(files_here(), 1);
}

static void a_writer_that_fails_leaves_things_as_they_were(void **state) {
    (void)state;
    enter_new_folder();
    wattle_error error;
    assert_false(wt_output_save("out", write_then_fail, "half", &error));
    assert_string_equal(error.message, "gave up");
    assert_int_equal(files_here(), 0);
    assert_true(wt_output_save("out", write_text, "old", NULL));
    assert_false(wt_output_save("out", write_then_fail, "half", NULL));
    assert_string_equal(contents("out"), "old");
    assert_int_equal(files_here(), 1);
}

static void a_writer_that_is_killed_leaves_nothing_behind(void **state) {
    (void)state;
    enter_new_folder();
    int unnamed = open(".", O_WRONLY | O_TMPFILE, 0600);
    if (unnamed < 0) {
        skip(); /* this file system has no files without names */
    }
    close(unnamed);
    assert_true(wt_output_save("out", write_text, "old", NULL));
    pid_t child = fork();
    if (child == 0) {
        _exit(wt_output_save("out", write_then_die, "half", NULL));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_string_equal(contents("out"), "old");
    assert_int_equal(files_here(), 1);
}

static void a_draft_left_by_another_process_is_not_touched(void **state) {
    (void)state;
    enter_new_folder();
    char theirs[64];
    snprintf(theirs, sizeof theirs, ".wattle-%ld-0.tmp", (long)getpid());
    FILE *file = fopen(theirs, "w");
    assert_true(file && fputs("theirs", file) >= 0 && fclose(file) == 0);
    assert_true(wt_output_save("out", write_text, "ours", NULL));
    assert_string_equal(contents("out"), "ours");
    assert_string_equal(contents(theirs), "theirs");
    assert_int_equal(files_here(), 2);
}

static void running_out_of_room_keeps_the_old_file(void **state) {
    (void)state;
    enter_new_folder();
    assert_true(wt_output_save("out", write_text, "old", NULL));
    struct rlimit before;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &before), 0);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, before.rlim_max});
    wattle_error error;
    bool saved = wt_output_save("out", write_text, "more than four bytes", &error);
    setrlimit(RLIMIT_FSIZE, &before);
    assert_false(saved);
    assert_int_equal(error.status, WATTLE_FAILED);
    assert_contains(error.message, "cannot write out: ");
    assert_string_equal(contents("out"), "old");
    assert_int_equal(files_here(), 1);
}

static void a_link_stays_a_link_even_before_its_file_exists(void **state) {
    (void)state;
    enter_new_folder();
    assert_int_equal(mkdir("results", 0777), 0);
    assert_int_equal(symlink("today", "results/latest"), 0);
    assert_true(wt_output_save("results/latest", write_text, "first", NULL));
    assert_true(wt_output_save("results/latest", write_text, "second", NULL));
    assert_true(S_ISLNK(mode_of("results/latest")));
    assert_string_equal(contents("results/today"), "second");
}

static void the_longest_name_can_be_written(void **state) {
    (void)state;
    enter_new_folder();
    char name[NAME_MAX + 1] = "";
    memset(name, 'n', NAME_MAX);
    assert_true(wt_output_save(name, write_text, "text", NULL));
    assert_string_equal(contents(name), "text");
}

static void a_file_held_open_is_added_to_not_replaced(void **state) {
    (void)state;
    enter_new_folder();
    FILE *held = fopen("log", "w");
    assert_non_null(held);
    char path[64];
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(held));
    assert_true(wt_output_save(path, write_text, "one ", NULL));
    snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(held));
    assert_true(wt_output_save(path, write_text, "two", NULL));
    fclose(held);
    assert_string_equal(contents("log"), "one two");
}

static void checking_foretells_what_saving_does(void **state) {
    (void)state;
    enter_new_folder();
    assert_true(wt_output_check("-", NULL) && wt_output_check("new", NULL));
    assert_int_equal(symlink("absent/out", "astray"), 0);
    assert_int_equal(symlink("loop", "loop"), 0);
    const char *paths[] = {"", ".", "absent/out", "absent/", "astray", "loop", NULL};
    for (const char **path = paths; *path; path++) {
        wattle_error error;
        assert_false(wt_output_check(*path, &error));
        assert_contains(error.message, "cannot write ");
        assert_false(wt_output_save(*path, write_text, "text", NULL));
    }
    assert_int_equal(files_here(), 2);
}

static void a_draft_with_a_name_is_renamed_or_removed(void **state) {
    (void)state;
    enter_new_folder();
    size_t seen = 0;
    has_proc = false;
    bool saved = wt_output_save("out", count_files, &(size_t *){&seen}, NULL) &&
                 wt_output_save("out", write_text, "old", NULL);
    bool failed = !wt_output_save("out", write_then_fail, "half", NULL);
    has_proc = true;
    assert_true(saved && failed);
    assert_int_equal(seen, 1);
    assert_string_equal(contents("out"), "old");
    assert_int_equal(files_here(), 1);
}

static void a_file_that_root_replaces_stays_its_owners(void **state) {
    (void)state;
    enter_new_folder();
    assert_true(wt_output_save("out", write_text, "old", NULL));
    if (chown("out", 1234, 5678) != 0) {
        skip(); /* only root can give a file away */
    }
    assert_true(wt_output_save("out", write_text, "new", NULL));
    struct stat info;
    assert_int_equal(stat("out", &info), 0);
    assert_true(info.st_uid == 1234 && info.st_gid == 5678);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_file_obeys_the_umask_and_an_old_keeps_its_mode),
        cmocka_unit_test(a_writer_that_fails_leaves_things_as_they_were),
        cmocka_unit_test(a_writer_that_is_killed_leaves_nothing_behind),
        cmocka_unit_test(a_draft_left_by_another_process_is_not_touched),
        cmocka_unit_test(running_out_of_room_keeps_the_old_file),
        cmocka_unit_test(a_link_stays_a_link_even_before_its_file_exists),
        cmocka_unit_test(the_longest_name_can_be_written),
        cmocka_unit_test(a_file_held_open_is_added_to_not_replaced),
        cmocka_unit_test(checking_foretells_what_saving_does),
        cmocka_unit_test(a_draft_with_a_name_is_renamed_or_removed),
        cmocka_unit_test(a_file_that_root_replaces_stays_its_owners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
