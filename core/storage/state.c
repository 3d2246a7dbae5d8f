#include "storage/state.h"

#include "base/error.h"
#include "storage/tensors.h"

static const rlh_format format = {"checkpoint", 1};

typedef struct {
  const char *name;
  void *bytes;
  size_t size;
  rlh_transfer *transfer;
  void *context;
  const size_t *used;
} entry;

struct rlh_state {
  rlh_arena *arena;
  GArray *entries;
  GHashTable *names;
};

rlh_state *rlh_state_new(rlh_arena *arena) {
  rlh_state *state = rlh_new(arena, rlh_state, 1);
  state->arena = arena;
  state->entries =
      rlh_adopt(arena, g_array_new(FALSE, FALSE, sizeof(entry)), (GDestroyNotify)g_array_unref);
  state->names = rlh_adopt(arena, g_hash_table_new(g_str_hash, g_str_equal),
                           (GDestroyNotify)g_hash_table_unref);
  return state;
}

void *rlh_state_add(rlh_state *state, void *bytes, size_t size, const char *name_format, ...) {
  va_list arguments;
  va_start(arguments, name_format);
  g_autofree char *given = g_strdup_vprintf(name_format, arguments);
  va_end(arguments);
  char *name = rlh_adopt(state->arena, g_utf8_make_valid(given, -1), g_free);
  while (!g_hash_table_add(state->names, name)) {
    name = rlh_text(state->arena, "%s+", name);
  }
  entry added = {name, bytes ? bytes : rlh_allocate(state->arena, size), size};
  g_array_append_val(state->entries, added);
  return added.bytes;
}

static entry *entry_at(const rlh_state *state, guint index) {
  return &g_array_index(state->entries, entry, index);
}

void rlh_state_transfer(rlh_state *state, rlh_transfer *transfer, void *context) {
  entry *last = entry_at(state, state->entries->len - 1);
  last->transfer = transfer;
  last->context = context;
}

void rlh_state_shorten(rlh_state *state, const size_t *used) {
  entry_at(state, state->entries->len - 1)->used = used;
}

static void transfer_all(const rlh_state *state, gboolean saving) {
  for (guint i = 0; i < state->entries->len; i++) {
    const entry *at = entry_at(state, i);
    if (at->transfer) {
      at->transfer(at->context, at->bytes, saving);
    }
  }
}

GBytes *rlh_state_save(const rlh_state *state) {
  transfer_all(state, TRUE);
  g_autofree rlh_tensor *tensors = g_new(rlh_tensor, state->entries->len);
  for (guint i = 0; i < state->entries->len; i++) {
    const entry *at = entry_at(state, i);
    tensors[i] = (rlh_tensor){at->name, TRUE, 0, at->used ? *at->used : at->size, at->bytes};
  }
  return rlh_tensors_encode(format, NULL, tensors, state->entries->len);
}

gboolean rlh_state_load(const rlh_state *state, GBytes *bytes, GError **error) {
  g_autoptr(rlh_arena) arena = rlh_arena_new();
  const rlh_tensor_file *file = rlh_tensors_decode(arena, format, bytes, error);
  if (!file) {
    return FALSE;
  }
  rlh_tensor *tensors = rlh_new(arena, rlh_tensor, state->entries->len);
  for (guint i = 0; i < state->entries->len; i++) {
    const entry *at = entry_at(state, i);
    if (!rlh_tensors_find(file, at->name, &tensors[i]) ||
        (at->used ? tensors[i].columns > at->size : tensors[i].columns != at->size)) {
      return rlh_bad_input(error,
                           "it has no '%s' of %zu bytes, so the config or a plugin has "
                           "changed since it was saved",
                           at->name, at->size);
    }
  }
  for (guint i = 0; i < state->entries->len; i++) {
    memcpy(entry_at(state, i)->bytes, tensors[i].data, tensors[i].columns);
  }
  transfer_all(state, FALSE);
  return TRUE;
}
