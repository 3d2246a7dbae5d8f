/* rlhost new: a folder with a plugin's source, a config and a Makefile, from the SDK's templates.
 */
#include "cli/command.h"
#include "config/setting.h"
#include "loader/loader.h"
#include "storage/file.h"

#include <errno.h>
#include <glib/gstdio.h>

/* The name goes into C strings, file names, make rules and config keys, with no quoting. */
static gboolean check_name(const char *name, GError **error) {
  return (g_regex_match_simple("^[A-Za-z][A-Za-z0-9_-]*\\z", name, G_REGEX_RAW, 0) &&
          rlh_setting_is_name(name)) ||
         rlh_bad_input(error,
                       "'%s' cannot name a plugin: start with a letter, go on with letters, "
                       "digits, _ and -, up to %d in all, and avoid true and false",
                       name, RLH_LONGEST_NAME);
}

/* The SDK lies in the same prefix as the bundled plugins. */
static char *in_prefix(rlh_arena *arena, const char *path) {
  char *relative = rlh_text(arena, "../../%s", path);
  return rlh_adopt(arena, g_canonicalize_filename(relative, rlh_module_folder()), g_free);
}

static const char *fill(rlh_arena *arena, const char *template, const char *name, GError **error) {
  g_autoptr(GBytes) bytes = rlh_file_read(
      in_prefix(arena, rlh_text(arena, "share/rlhost/templates/%s", template)), error);
  if (!bytes) {
    return NULL;
  }
  g_autoptr(GString) include = g_string_new(in_prefix(arena, "include"));
  g_string_replace(include, "$", "$$", 0);
  g_string_replace(include, "#", "\\#", 0);
  GString *text = g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
  g_string_replace(text, "@NAME@", name, 0);
  g_string_replace(text, "@INCLUDE@", include->str, 0);
  return rlh_adopt(arena, g_string_free(text, FALSE), g_free);
}

static int run(rlh_arena *arena, char **operands, GError **error) {
  const char *kind = operands[0];
  const char *name = operands[1];
  if (!g_strv_contains((const char *[]){"env", "algo", "hook", NULL}, kind)) {
    return rlh_bad_input(error, "the kind of plugin is env, algo or hook, not '%s'", kind);
  }
  if (!check_name(name, error)) {
    return 0;
  }
  struct {
    const char *template;
    const char *path;
    const char *text;
  } files[] = {{rlh_text(arena, "%s.c", kind), rlh_text(arena, "%s/%s.c", name, name)},
               {rlh_text(arena, "%s.cfg", kind), rlh_text(arena, "%s/%s.cfg", name, name)},
               {"Makefile.template", rlh_text(arena, "%s/Makefile", name)}};
  for (size_t i = 0; i < G_N_ELEMENTS(files) && !*error; i++) {
    files[i].text = fill(arena, files[i].template, name, error);
  }
  if (!*error && g_mkdir(name, 0777) != 0) {
    return rlh_bad_input(error, "cannot make the folder %s: %s", name, g_strerror(errno));
  }
  for (size_t i = 0; i < G_N_ELEMENTS(files) && !*error; i++) {
    rlh_file_write(files[i].path, files[i].text, -1, error);
  }
  if (!*error) {
    printf("Made %s. Next:\n\n  cd %s\n  make\n  rlhost check %s.cfg\n  rlhost run %s.cfg\n",
           files[0].path, name, name, name);
  }
  return 0;
}

const rlh_command rlh_new_command = {
    "new", "env|algo|hook NAME", "Make a folder with a working plugin to start from", 2, 2, NULL,
    run};
