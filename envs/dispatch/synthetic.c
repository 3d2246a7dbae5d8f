/* Invented days of a campus in a temperate climate, so that the env runs without a data file.
 * Every random term is bounded, and sized so that the default plant can hold both bounds. */
#include "days.h"

typedef struct {
  double winter;      /* 1 in midwinter, 0 in midsummer */
  double cold;        /* the same for the day's weather, which strays from the season's */
  double occupancy;   /* low at weekends */
  double clearness;   /* of the sky */
  double price_level; /* GBP/kWh */
  double price_peak;  /* what the evening adds */
} outlook;

static outlook draw_outlook(double share_of_year, rlh_rng *rng) {
  outlook day = {.winter = 0.5 + 0.5 * cos(TURN * (share_of_year - 0.02))};
  day.cold = 0.75 * day.winter + rlh_uniform(rng, 0, 0.25f);
  day.occupancy = rlh_below(rng, 7) < 2 ? rlh_uniform(rng, 0.2f, 0.4f) : rlh_uniform(rng, 0.8f, 1);
  day.clearness = rlh_uniform(rng, 0.15f, 1);
  day.price_level = 0.02 * day.winter + rlh_uniform(rng, 0.06f, 0.11f);
  day.price_peak = rlh_uniform(rng, 0.1f, 0.18f);
  return day;
}

/* 1 at the hour `centre`, and about a third at `width` hours from it. */
static double bump(double hour, double centre, double width) {
  double distance = (hour - centre) / width;
  return exp(-distance * distance);
}

/* Noise in [-1, 1] that lingers for an hour or two. */
static double drift(double *noise, rlh_rng *rng) {
  *noise = 0.85 * *noise + rlh_uniform(rng, -0.15f, 0.15f);
  return *noise;
}

static double sunshine(const outlook *day, double hour) {
  double from_noon = (hour - 12) / (8 - 4 * day->winter);
  return fabs(from_noon) < 1 ? (1 - 0.65 * day->winter) * pow(cos(TURN / 4 * from_noon), 2) : 0;
}

/* A tariff that follows the market, with a surcharge from 16:00 to 19:00. */
static double tariff(const outlook *day, double hour) {
  double shape = 1 - 0.4 * bump(hour, 3.5, 2.5) + 0.25 * bump(hour, 8.5, 1.5) -
                 0.3 * day->clearness * sunshine(day, hour) + 0.3 * bump(hour, 18, 2.5);
  return day->price_level * shape + (hour >= 16 && hour < 19 ? day->price_peak : 0);
}

static void invent_day(double *const *series, size_t first, const outlook *day, rlh_rng *rng) {
  double noise[SERIES_COUNT] = {0};
  for (size_t step = 0; step < DAY_STEPS; step++) {
    size_t row = first + step;
    double hour = 24.0 * (double)step / DAY_STEPS;
    double work = day->occupancy * (bump(hour, 11, 3.2) + 0.8 * bump(hour, 16, 3.2));
    double warmth = 0.6 + 0.55 * bump(hour, 7.5, 2.2) + 0.35 * bump(hour, 17, 4);
    double clouds = day->clearness * (1 + 0.5 * drift(&noise[PV], rng));
    series[LOAD][row] =
        (450 + 70 * day->winter + 470 * work) * (1 + 0.1 * drift(&noise[LOAD], rng));
    series[HEAT][row] = (110 + 780 * day->cold) * warmth * (1 + 0.1 * drift(&noise[HEAT], rng));
    series[PV][row] = 1400 * clouds * sunshine(day, hour);
    /* The price holds for half an hour. */
    series[PRICE_E][row] = step % 2 ? series[PRICE_E][row - 1]
                                    : tariff(day, hour) + 0.03 * drift(&noise[PRICE_E], rng);
    series[PRICE_Q][row] = 0.05;
  }
}

void days_invent(days *out, uint32_t count, uint64_t seed, rlh_setup *host) {
  double *series[SERIES_COUNT];
  out->count = count;
  for (int k = 0; k < SERIES_COUNT; k++) {
    out->series[k] = series[k] = host->allocate(host, sizeof(double) * count * DAY_STEPS);
  }
  for (uint32_t i = 0; i < count; i++) {
    rlh_rng rng = {rlh_draw(seed, i), 0};
    outlook day = draw_outlook((double)i / count, &rng);
    invent_day(series, (size_t)i * DAY_STEPS, &day, &rng);
  }
}
