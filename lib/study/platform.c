#include "study/platform.h"

#include <cblas.h>
#include <fftw3.h>
#include <gnu/libc-version.h>
#include <gsl/gsl_version.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/embedded.h"

#ifdef __clang__
#define COMPILER __VERSION__
#else
#define COMPILER "gcc " __VERSION__
#endif

// What follows `start` on the first line of the file that begins so, or "".
static char *find_line(TecArena *arena, const char *path, const char *start) {
  char line[4096] = "";
  bool found = false;
  FILE *file = fopen(path, "re");
  while (file && !found && fgets(line, sizeof line, file)) found = g_str_has_prefix(line, start);
  if (file) (void)fclose(file);
  return g_strstrip(tec_format(arena, "%s", found ? line + strlen(start) : ""));
}

TecPlatform tec_this_platform(TecArena *arena) {
  struct utsname system = {0};
  uname(&system);
  return (TecPlatform){
      tec_source_digest, COMPILER,
      g_strstrip(tec_format(arena, "%s %s", system.machine,
                            find_line(arena, "/proc/cpuinfo", "model name\t:"))),
      tec_format(arena, "glibc %s; GSL %s; %s; %s; SQLite %s", gnu_get_libc_version(), gsl_version,
                 openblas_get_config(), fftw_version, tec_store_engine_version()),
      tec_format(arena, "%s", system.nodename)};
}

size_t tec_usable_memory(void) {
  g_autoptr(TecArena) arena = tec_arena_new();
  size_t bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
  char *group = tec_format(arena, "%s/", find_line(arena, "/proc/self/cgroup", "0::"));
  for (char *slash = strrchr(group, '/'); slash; slash = strrchr(group, '/')) {
    *slash = '\0';
    const char *path = tec_format(arena, "/sys/fs/cgroup%s/memory.max", group);
    size_t limit = g_ascii_strtoull(find_line(arena, path, ""), NULL, 10);
    if (limit) bytes = MIN(bytes, limit);
  }
  return bytes;
}
