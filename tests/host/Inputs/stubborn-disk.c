/* Stands in for a file that is mounted by itself: nothing can be renamed onto a name that ends in "mounted.csv".
   It also notes each fsync and rename on standard error, and with FULL set, fsync finds the disk full. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int fsync(int descriptor) {
  (void)descriptor;
  fputs("fsync\n", stderr);
  errno = ENOSPC;
  return getenv("FULL") == NULL ? 0 : -1;
}

int rename(const char* from, const char* to) {
  fputs("rename\n", stderr);
  errno = EBUSY;
  return strstr(to, "mounted.csv") != NULL ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}
