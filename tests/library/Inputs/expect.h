// Assertions for the hosts in this folder.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: expected %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define OK(call) EXPECT((call) == DEVS_OK)
#define SAYS(message, text) \
  (strstr(message, text) ? (void)0 : (fprintf(stderr, "%s:%d: got \"%s\"\n", __FILE__, __LINE__, message), exit(1)))
#define TEXT(literal) {literal, sizeof literal - 1}
