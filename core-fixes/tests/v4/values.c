/* usage: values LIBRARY SYMBOL...
 * Prints the int at the start of each of the library's variables. */
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    void *library = dlopen(argv[1], RTLD_NOW);
    for (int i = 2; i < argc; i++) {
        const int *value = library ? dlsym(library, argv[i]) : NULL;
        if (!value) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        printf("%s %d\n", argv[i], *value);
    }
    return 0;
}
