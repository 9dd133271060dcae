/* Runs a fuzz target on the files that it is given. The linker prefers libFuzzer's main to this. */
#include "fuzz.h"

#include <sys/stat.h>

/* The copy has the exact size, so that ASan sees a read past its end. */
static bool replay(FILE *file)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return false;
    size_t size = (size_t)status.st_size;
    uint8_t *data = malloc(WEFT_MAX(size, 1));
    bool loaded = data && fread(data, 1, size, file) == size;
    if (loaded)
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    return loaded;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        FILE *file = fopen(argv[i], "rb");
        bool replayed = file && replay(file);
        if (!replayed)
            perror(argv[i]);
        if (file)
            fclose(file);
        if (!replayed)
            return EXIT_FAILURE;
    }
    return EXIT_SUCCESS;
}
