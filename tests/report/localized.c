/* Linked with the command, which itself never calls setlocale, this makes it behave as a program
 * that embeds the library and does. */
#include <locale.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void adopt_locale(void) {
    if (!setlocale(LC_ALL, "") || strcmp(localeconv()->decimal_point, ",") != 0) {
        exit(77); /* the test would show nothing */
    }
}
