/* The tests run in the folder that the script `check` makes, and end at the first thing that is not as expected. */

#include <muro.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == MURO_OK)

static void expect(bool holds, const char *condition, int line) {
    if (!holds) {
        fprintf(stderr, "line %d: expected %s\nThe last failure was: %s\n", line, condition, muro_error_message());
        exit(1);
    }
}
