#include "support/command.h"

#define IN_SOURCE "cd '" SOURCE_FOLDER "' && "

TEST(every_package_has_the_version_of_the_program) {
  CHECK_STATUS(shell(IN_SOURCE "grep -Fx 'version = \"" PACKAGE_VERSION "\"' python/pyproject.toml "
                               "&& head -1 debian/changelog | grep -F '(" PACKAGE_VERSION ")'"),
               0);
}

TEST(the_man_page_has_each_command_with_its_options) {
  const char *page = test_read(BUILD_FOLDER "/share/man/man1/rlhost.1");
  CHECK_CONTAINS(page, ".SS rlhost run CONFIG\n");
  CHECK_CONTAINS(page,
                 "ONNX model.\n.TP\n.B \\-o, \\-\\-output=FILE.c|.onnx\n\\&The file to write");
}

/* The last word is the one being typed. */
static gboolean completes(const char *words, const char *expected) {
  test_write("complete.sh", ". '" SOURCE_FOLDER "/packaging/completion/rlhost'\n"
                            "COMP_WORDS=(rlhost \"$@\") COMP_CWORD=$#\n"
                            "_rlhost rlhost \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                            "printf %s \"${COMPREPLY[*]}\"\n");
  return g_str_equal(shell("bash complete.sh %s", words).out, expected);
}

TEST(completion_offers_commands_options_and_plugins) {
  CHECK(completes("e", "eval export"));
  CHECK(completes("export run --", "--help --output --policy --name"));
  CHECK(completes("run x.cfg --algo trp", "trpo"));
  CHECK(completes("run x.cfg --algo = trp", "trpo"));
  CHECK(completes("new ''", "env algo hook"));
  CHECK(completes("run ''", ""));
}
