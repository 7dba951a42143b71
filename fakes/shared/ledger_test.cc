#include "fakes/shared/ledger.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "src/host/test_folder.h"

namespace gputwin::fake {
namespace {

using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::IsEmpty;

TEST(LedgerTest, AShareIsListedAtItsAddressWhileItsAccountIsOpen) {
  const TestFolder folder;
  {
    Account account(folder.path(), {"0000:03:00.0", "u"});
    ASSERT_TRUE(account.Take(70, 100));
    EXPECT_FALSE(account.Take(31, 100));
    account.Return(10);
    EXPECT_THAT(ReadShares(folder.path(), "0000:03:00.0"),
                ElementsAre(FieldsAre(getpid(), "u", 60)));
    EXPECT_THAT(ReadShares(folder.path(), "0000:04:00.0"), IsEmpty());
  }
  EXPECT_THAT(ReadShares(folder.path(), "0000:03:00.0"), IsEmpty());
}

TEST(LedgerTest, AnotherProcessCountsUntilItIsKilled) {
  const TestFolder folder;
  const pid_t child = fork();
  if (child == 0) {
    Account account(folder.path(), {"a", "u"});
    account.Take(70, 100);
    raise(SIGSTOP);
    _exit(0);
  }
  waitpid(child, nullptr, WUNTRACED);
  Account same(folder.path(), {"a", "u"});
  Account other_instance(folder.path(), {"a", "v"});
  EXPECT_FALSE(same.Take(31, 100));
  EXPECT_TRUE(other_instance.Take(100, 100));
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  EXPECT_TRUE(same.Take(100, 100));
}

TEST(LedgerTest, WithoutItsFolderAProcessStillCountsItsOwn) {
  const TestFolder folder;
  Account account(folder / "absent", {"a", "u"});
  EXPECT_TRUE(account.Take(70, 100));
  EXPECT_FALSE(account.Take(31, 100));
}

}  // namespace
}  // namespace gputwin::fake
