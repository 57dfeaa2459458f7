/* Loads its arguments, then prints what open_runtime() gives and how many
   copies of the runtime are mapped. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

void *open_runtime(void);

int main(int argc, char **argv) {
  char line[4096];
  int copies = 0, i;
  int (*origin)(void);
  void *symbol;
  FILE *maps;
  for (i = 1; i < argc; ++i)
    if (!dlopen(argv[i], RTLD_NOW))
      return 1;
  symbol = dlsym(open_runtime(), "origin");
  memcpy(&origin, &symbol, sizeof symbol);
  maps = fopen("/proc/self/maps", "r");
  while (fgets(line, sizeof line, maps))
    copies += strstr(line, " r-xp ") && strstr(line, "/libamdhip64") &&
              !strstr(line, "-tools");
  printf("origin %d, copies %d\n", origin(), copies);
  return 0;
}
