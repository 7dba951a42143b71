#include "src/host/errors.h"

#include <cerrno>

#include "gtest/gtest.h"

namespace gputwin {
namespace {

TEST(ErrorsTest, NameAndNumberGiveTheSameError) {
  EXPECT_EQ(OsError("EACCES"),
            absl::PermissionDeniedError("Permission denied"));
  EXPECT_EQ(OsErrorFromNumber(EACCES), OsError("EACCES"));
  EXPECT_EQ(OsErrorFromNumber(ENOENT),
            absl::NotFoundError("No such file or directory"));
}

TEST(ErrorsTest, NameTellsErrorsOfOneCodeApart) {
  for (const char* name : {"EACCES", "EPERM", "ENODEV", "ENXIO"})
    EXPECT_EQ(OsErrorName(OsError(name)), name);
}

TEST(ErrorsTest, UnknownErrorCountsAsEio) {
  EXPECT_EQ(OsError("EWHAT"), absl::UnknownError("error EWHAT"));
  EXPECT_EQ(OsErrorName(OsError("EWHAT")), "EIO");
}

TEST(ErrorsTest, NotRecordedIsNoErrorOfTheSystem) {
  EXPECT_TRUE(IsNotRecorded(NotRecorded()));
  EXPECT_EQ(OsErrorName(NotRecorded()), "");
  EXPECT_FALSE(IsNotRecorded(OsError("ENOENT")));
  EXPECT_FALSE(IsNotRecorded(OsError("EAGAIN")));
}

}  // namespace
}  // namespace gputwin
