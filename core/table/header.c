#include "table/header.h"

#include "base/error.h"
#include "table/records.h"

enum { MOST_TITLE_LINES = 100, MOST_SHOWN = 300 };

/* The comma is last, so that in a file of one column it is left to be a decimal mark. */
#define SEPARATORS ";\t|,"

/* A line, split in one way, that may be the header. */
typedef struct {
  const char *text;
  guint line;
  char separator;
  guint matches;
  guint width;
} candidate;

/* "Load kW" is a way to write load_kw. */
static char fold(char letter) {
  return (char)(letter == ' ' || letter == '-' ? '_' : g_ascii_tolower(letter));
}

static gboolean same_name(const char *cell, const char *name) {
  for (; *cell && fold(*cell) == fold(*name); cell++) {
    name++;
  }
  return !*cell && !*name;
}

/* The first place from `from` on that holds the name, or else records->used. */
static guint place_of(const rlh_records *records, const char *name, guint from) {
  while (from < records->used && !same_name(rlh_records_cell(records, from), name)) {
    from++;
  }
  return from;
}

static candidate assess(const char *text, guint line, char separator, const char *const *names) {
  g_auto(rlh_records) records;
  rlh_records_init(&records, text, line, separator);
  candidate result = {text, line, separator};
  if (rlh_records_next(&records)) {
    result.width = records.used;
    for (; *names; names++) {
      result.matches += place_of(&records, *names, 0) < records.used;
    }
  }
  return result;
}

/* The first line with all the names, or else the one with the most, or else the widest. */
static candidate find_best(const char *text, const char *const *names) {
  char separators[] = SEPARATORS;
  if (g_ascii_strncasecmp(text, "sep=", 4) == 0 && text[4]) { /* Excel's way to state it */
    g_strlcpy(separators, text + 4, 2);
  }
  guint wanted = g_strv_length((char **)names);
  candidate best = {text, 1, separators[0]};
  for (guint line = 1; *text && line <= MOST_TITLE_LINES + 1 && best.matches < wanted; line++) {
    for (const char *separator = separators; *separator; separator++) {
      candidate next = assess(text, line, *separator, names);
      if (next.matches > best.matches ||
          (next.matches == best.matches && next.width > best.width)) {
        best = next;
      }
    }
    text = rlh_next_line(text);
  }
  return best;
}

gboolean rlh_table_header_find(const char *path, const char *text, const char *const *names,
                               rlh_table_header *header, guint *places, GError **error) {
  candidate best = find_best(text, names);
  g_auto(rlh_records) records;
  rlh_records_init(&records, best.text, best.line, best.separator);
  rlh_records_next(&records);
  *header =
      (rlh_table_header){best.separator, best.line, records.used, records.rest, records.rest_line};

  for (guint k = 0; names[k]; k++) {
    places[k] = place_of(&records, names[k], 0);
    if (places[k] == records.used) {
      g_autofree char *wanted = g_strjoinv(", ", (char **)names);
      g_autofree char *found =
          g_utf8_make_valid(best.text, (gssize)MIN(strcspn(best.text, "\r\n"), MOST_SHOWN));
      return rlh_bad_input(error, "%s:%u: column %s is missing: the header needs %s, and is \"%s\"",
                           path, best.line, names[k], wanted, found);
    }
    guint again = place_of(&records, names[k], places[k] + 1);
    if (again < records.used) {
      return rlh_bad_input(error, "%s:%u: column %s is there twice, as columns %u and %u", path,
                           best.line, names[k], places[k] + 1, again + 1);
    }
  }
  return TRUE;
}
