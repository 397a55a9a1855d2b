/* A problem stays text, as the real shell sees it. */
#include "support.h"

#include "base/array.h"
#include "bench/script.h"

#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void run_shell(const char *line, const char *problem, char *output, size_t size) {
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    pid_t pid = fork();
    if (pid == 0) {
        dup2(ends[1], STDOUT_FILENO);
        setenv("WATTLE_PROBLEM", problem, 1);
        execl("/bin/sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    FILE *stream = fdopen(ends[0], "r");
    output[fread(output, 1, size - 1, stream)] = '\0';
    fclose(stream);
    assert_int_equal(waitpid(pid, NULL, 0), pid);
}

static void any_problem_arrives_whole_within_any_quoting(void **state) {
    (void)state;
    static const char *const scripts[] = {
        "printf %s [{problem}]",
        "printf %s '[{problem}]'",
        "printf %s \"[{problem}]\"",
        ": \"it's\" \\' 'a\\'; printf %s \\[{problem}\\]",
        "printf %s \"$(printf %s '['{problem}']')\"",
        "printf %s \"$( (printf %s '[{problem}]') )\"",
        "printf %s \"`printf %s '[{problem}]'`\"",
        "# it's {problem}\nprintf %s \"[{problem}]\" # \"",
        ": a#'b' $((1 << (2)))\nprintf %s \\[${problem}]",
        "x=[; printf %s \"$x{problem}]\"",
        "x=[; printf %s \"${y:-$x}\"$y{problem}\\]",
    };
    static const char *const pieces[] = {"$(echo x)", "`echo x`",  "'",      "\"", "\\",
                                         " ",         "\n",        ";",      "*",  "$HOME",
                                         "a",         "{problem}", "\033[2J"};
    uint64_t seed = 1;
    for (size_t i = 0; i < 20 * WT_COUNT(scripts); i++) {
        wt_text problem = {0};
        wt_text line = {0};
        for (size_t piece = 0; piece <= i % 4; piece++) {
            wt_text_printf(&problem, "%s", pieces[(size_t)(next_random(&seed) * 13)]);
        }
        wt_script_line(scripts[i % WT_COUNT(scripts)], problem.data, &line);
        char output[256];
        char expected[256];
        run_shell(line.data, problem.data, output, sizeof output);
        snprintf(expected, sizeof expected, "[%s]", problem.data);
        assert_string_equal(output, expected);
        wt_text_free(&problem);
        wt_text_free(&line);
    }
}

static void only_plain_words_go_without_a_shell(void **state) {
    (void)state;
    assert_true(wt_script_is_simple(" xz -9  --keep=yes data/{problem}.tar"));
    const char *const others[] = {"a | b", "a > b", "N=1 a", "a *.c", "a ~", "a 'b'", "a\nb", " "};
    for (size_t i = 0; i < WT_COUNT(others); i++) {
        assert_false(wt_script_is_simple(others[i]));
    }
    wt_text words = {0};
    wt_script_words(" cp  {problem} {problem}.bak ", "a $b", &words);
    assert_int_equal(words.length, 17);
    assert_memory_equal(words.data, "cp\0a $b\0a $b.bak", 17);
    wt_text_free(&words);
}

static void a_plain_problem_does_not_join_what_is_beside_it(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"echo {problem}>&1", "2", "2\n"},
        {"{problem} echo ran 2>&-", "PATH=.", ""},
        {"x=a; echo $x{problem} \"$x{problem}\" ${problem}", "b", "ab ab b\n"},
        {"echo $(({problem}>1)) $((({problem}) * 2))", "2", "1 4\n"},
        {"cat <<END\n<b>{problem}</b>\nEND", "a=1", "<b>a=1</b>\n"},
        {"sh -c 'echo {problem}'; echo a b | awk '{print ${problem}}'", "2", "2\nb\n"},
    };
    for (size_t i = 0; i < WT_COUNT(cases); i++) {
        wt_text line = {0};
        wt_script_line(cases[i][0], cases[i][1], &line);
        char output[256];
        run_shell(line.data, cases[i][1], output, sizeof output);
        assert_string_equal(output, cases[i][2]);
        wt_text_free(&line);
    }
}

static void places_that_quotes_cannot_protect_are_noticed(void **state) {
    (void)state;
    static const char *const unsafe[] = {
        "sh -c 'a; wc {problem}'",
        "time /bin/bash -lc \"wc {problem}\"",
        "bash -e -o pipefail -c\t'wc {problem}'",
        "\"$SHELL\" -c -- {problem}",
        "sh -c \"$(a; echo {problem})\"",
        "sh -c `a; echo {problem}`",
        "cd x && eval wc {problem}",
        "if a; then eval wc {problem}; fi",
        "echo \"$(eval wc {problem})\"",
        "echo `eval wc {problem}`",
        "ssh node wc {problem}",
        "echo $((1 + (\"{problem}\")))",
        "(({problem} > 1))",
        "echo $'\\'{problem}'",
        "cat <<END # note\n{problem}\nEND",
    };
    static const char *const safe[] = {
        "sh -c 'a'; wc {problem}",
        "sh -c 'wc \"$1\"' sh {problem}",
        "bash script -c {problem}",
        "./compress.sh -c {problem}",
        "python eval.py {problem}",
        "llm eval {problem}",
        "echo $(($(wc -c < {problem}) / 2)) {problem}",
        "echo $(eval a) {problem}",
        "wc <<< {problem}\nwc {problem}",
        "cat - {problem} <<END\na\nEND",
    };
    for (size_t i = 0; i < WT_COUNT(unsafe); i++) {
        assert_string_equal(wt_script_unsafe_place(unsafe[i]) ? "" : unsafe[i], "");
    }
    for (size_t i = 0; i < WT_COUNT(safe); i++) {
        assert_string_equal(wt_script_unsafe_place(safe[i]) ? safe[i] : "", "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_problem_arrives_whole_within_any_quoting),
        cmocka_unit_test(only_plain_words_go_without_a_shell),
        cmocka_unit_test(a_plain_problem_does_not_join_what_is_beside_it),
        cmocka_unit_test(places_that_quotes_cannot_protect_are_noticed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
