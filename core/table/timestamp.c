#include "table/timestamp.h"

#include "table/number.h"

#include <math.h>

/* Days from the start of a spreadsheet's calendar, and from that of GDate's, to 1970-01-01. */
enum { SPREADSHEET_EPOCH = 25569, GDATE_EPOCH = 719163 };

static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                     "june",     "july",     "august", "september", "october",
                                     "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};

static int count_digits(const char *text) {
  int count = 0;
  while (g_ascii_isdigit(text[count])) {
    count++;
  }
  return count;
}

/* Each `take` moves past what it finds. This one gives -1 where there is no digit. */
static int take_number(const char **text, int most_digits) {
  int value = g_ascii_isdigit(**text) ? 0 : -1;
  for (; most_digits > 0 && g_ascii_isdigit(**text); most_digits--, ++*text) {
    value = 10 * value + (**text - '0');
  }
  return value;
}

/* The place, from 1, of the name that is written in full or cut short; 0 if there is none. */
static int take_name(const char **text, const char *const *names) {
  size_t length = 0;
  while (g_ascii_isalpha((*text)[length])) {
    length++;
  }
  for (int i = 0; length >= 3 && names[i]; i++) {
    if (g_ascii_strncasecmp(*text, names[i], length) == 0) {
      *text += length;
      return i + 1;
    }
  }
  return 0;
}

static gboolean take_word(const char **text, const char *word) {
  gboolean found = g_ascii_strncasecmp(*text, word, strlen(word)) == 0;
  *text += found ? strlen(word) : 0;
  return found;
}

/* Spaces include the narrow one that recent systems put before AM and PM. */
static void take_any(const char **text, const char *punctuation) {
  while (**text && !g_ascii_isdigit(**text)) {
    if (**text == ' ' || strchr(punctuation, **text)) {
      ++*text;
    } else if (!(**text & 0x80) || !(take_word(text, "\u202f") || take_word(text, "\u00a0"))) {
      return;
    }
  }
}

static guint32 date_of(int year, int month, int day) {
  gboolean valid = year > 0 && month > 0 && day > 0 && g_date_valid_dmy(day, month, year);
  return valid ? (year * 100 + month) * 100 + day : 0;
}

/* A day or a month. `named` is set if it is a month by name. */
static int take_part(const char **text, gboolean *named) {
  take_any(text, "-/.,");
  int month = take_name(text, months);
  *named = month > 0;
  if (*named) {
    return month;
  }
  int number = take_number(text, 2);
  if (g_ascii_islower(**text)) {
    (void)(take_word(text, "st") || take_word(text, "nd") || take_word(text, "rd") ||
           take_word(text, "th"));
  }
  return number;
}

static gboolean take_date(const char **text, rlh_timestamp *stamp) {
  take_name(text, weekdays);
  take_any(text, ".,");
  gboolean year_first = count_digits(*text) >= 4;
  int year = year_first ? take_number(text, 4) : 0;
  gboolean first_named = FALSE;
  gboolean second_named = FALSE;
  int first = take_part(text, &first_named);
  int second = take_part(text, &second_named);
  if (!year_first) {
    take_any(text, "-/.,");
    int century = count_digits(*text) == 2 ? 2000 : 0;
    year = century + take_number(text, 4);
  }

  guint32 day_first = date_of(year, second, first);
  guint32 month_first = date_of(year, first, second);
  stamp->date[RLH_DAY_FIRST] = year_first || first_named ? month_first : day_first;
  stamp->date[RLH_MONTH_FIRST] = second_named ? day_first : month_first;
  return stamp->date[RLH_DAY_FIRST] || stamp->date[RLH_MONTH_FIRST];
}

static gboolean take_clock(const char **text, rlh_timestamp *stamp) {
  int hour = take_number(text, 2);
  take_any(text, ":.h");
  int minute = g_ascii_isdigit(**text) ? take_number(text, 2) : 0;
  take_any(text, ":.");
  int second = g_ascii_isdigit(**text) ? take_number(text, 2) : 0;
  if (**text == '.' || **text == ',') {
    ++*text;
    second += **text >= '5' && **text <= '9';
    *text += count_digits(*text);
  }

  take_any(text, "");
  gboolean afternoon = take_word(text, "pm") || take_word(text, "p.m.");
  if (afternoon || take_word(text, "am") || take_word(text, "a.m.")) {
    hour = hour >= 0 && hour <= 12 ? hour % 12 + 12 * afternoon : -1;
  }
  stamp->second = (hour * 60 + minute) * 60 + second;
  return hour >= 0 && hour <= 24 && minute < 60 && second <= 60;
}

/* Such as Z, CET, +01:00 or GMT+1. */
static void take_zone(const char **text) {
  take_any(text, "");
  while (g_ascii_isupper(**text)) {
    ++*text;
  }
  if (**text == '+' || **text == '-') {
    *text += 1 + strspn(*text + 1, "0123456789:");
  }
}

/* A spreadsheet's serial day, or Unix time in seconds or milliseconds, told apart by length. */
static gboolean read_count(const char *text, int digits, rlh_timestamp *stamp) {
  double count = rlh_number_read(text, strchr(text, ',') ? ',' : '.');
  if (isnan(count)) {
    return FALSE;
  }
  /* Serial days are often saved with too few decimals to give the second. */
  gint64 seconds = digits == 5 ? 60 * llround((count - SPREADSHEET_EPOCH) * 24 * 60)
                               : llround(digits == 13 ? count / 1000 : count);
  seconds += (gint64)GDATE_EPOCH * RLH_DAY_SECONDS;
  GDate date = {0};
  g_date_set_julian(&date, seconds / RLH_DAY_SECONDS);
  stamp->date[RLH_DAY_FIRST] = stamp->date[RLH_MONTH_FIRST] =
      date_of(g_date_get_year(&date), g_date_get_month(&date), g_date_get_day(&date));
  stamp->second = seconds % RLH_DAY_SECONDS;
  return TRUE;
}

gboolean rlh_timestamp_read(const char *text, rlh_timestamp *stamp) {
  int digits = count_digits(text);
  if (digits == 5 || digits == 9 || digits == 10 || digits == 13) {
    return !strpbrk(text, "eE") && read_count(text, digits, stamp);
  }
  if (!take_date(&text, stamp)) {
    return FALSE;
  }
  /* Spreadsheets leave out the time at midnight. */
  stamp->second = 0;
  take_any(&text, "Tt,_");
  if (*text && !take_clock(&text, stamp)) {
    return FALSE;
  }
  take_zone(&text);
  return !*text;
}
