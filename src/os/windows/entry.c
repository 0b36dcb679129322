/* Gives main its arguments in UTF-8. The runtime's own narrow ones lose whatever is outside the user's code
 * page. */
#include <stdlib.h>

#include "os/windows/win32.h"

int main(int argc, char **argv);

/* Some builds of the runtime would expand wildcards in every argument, an option's value too. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp): the runtime's name */
int _dowildcard = 0;

static char *to_utf8(const wchar_t *wide) {
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* Like the runtime's, the arguments last as long as the program. */
int wmain(int argc, wchar_t **wide) {
    static char **argv;
    bool is_whole = (argv = calloc((size_t)argc + 1, sizeof *argv)) != NULL;
    for (int i = 0; is_whole && i < argc; i++)
        is_whole = (argv[i] = to_utf8(wide[i])) != NULL;
    return is_whole ? main(argc, argv) : EXIT_FAILURE;
}
