#include "evaluation/player.h"

static gboolean act_zero(rlh_player *player, G_GNUC_UNUSED GError **error) {
  size_t count = player->block->env->spec.actions.count;
  memset(player->block->actions, 0, sizeof(float) * count * player->width);
  return TRUE;
}

/* An action that lacks a bound is a standard normal about the legal value nearest to zero. */
static float draw(const rlh_channel *action, rlh_rng *rng) {
  if (action->choices) {
    return (float)rlh_below(rng, action->choices);
  }
  return isfinite(action->high - action->low) ? rlh_uniform(rng, action->low, action->high)
                                              : rlh_normal(rng, rlh_action_clip(action, 0), 1);
}

static gboolean act_at_random(rlh_player *player, G_GNUC_UNUSED GError **error) {
  rlh_channels actions = player->block->env->spec.actions;
  RLH_EACH_LIVE(copy, player) {
    for (uint32_t a = 0; a < actions.count; a++) {
      rlh_player_actions(player, copy)[a] = draw(&actions.items[a], &player->noise[copy]);
    }
  }
  return TRUE;
}

const rlh_agent rlh_zero_agent = {.name = "zero", .act = act_zero};
const rlh_agent rlh_random_agent = {.name = "random", .random = TRUE, .act = act_at_random};
