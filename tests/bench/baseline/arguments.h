// The twins' command lines and limits. Sizes are fixed, and a twin that outgrows one stops with a message.
#pragma once
#include <cstdio>
#include <cstdlib>

inline void require(bool holds, const char* otherwise) {
  if (__builtin_expect(!holds, 0)) std::fprintf(stderr, "%s\n", otherwise), std::exit(2);
}

inline double argument(int argc, char** argv, int i, double otherwise) {
  return i < argc ? std::atof(argv[i]) : otherwise;
}
