#ifndef GPUTWIN_TESTDATA_PROGRAMS_EXPECT_H_
#define GPUTWIN_TESTDATA_PROGRAMS_EXPECT_H_

#include <stdio.h>

// Prints a condition that does not hold.
#define EXPECT(...) \
  ((__VA_ARGS__) ? 0 : printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
// The same for a call that does not succeed.
#define OK(...) EXPECT((__VA_ARGS__) == 0)

#endif  // GPUTWIN_TESTDATA_PROGRAMS_EXPECT_H_
