#include "report/thin.h"

TecThinner tec_thinner(TecArena *arena, double first, double last, size_t count) {
  double bins_per_x = TEC_THIN_BINS / (last - first);
  bool keeps_all = count <= (size_t)2 * TEC_THIN_BINS;
  return (TecThinner){arena, first, keeps_all ? 0 : isnormal(bins_per_x) ? bins_per_x : 1};
}

static void keep(TecThinner *thinner, TecPoint point) {
  const TecPoints *kept = &thinner->points;
  if (kept->count > 0 && kept->items[kept->count - 1].x == point.x &&
      kept->items[kept->count - 1].y == point.y)
    return;
  TEC_APPEND(thinner->arena, thinner->points, point);
}

// A gap in the bin ends the line after it, at the last finite point.
static void close_bin(TecThinner *thinner, bool ends_line) {
  if (thinner->is_open) {
    bool rises = thinner->lowest.x <= thinner->highest.x;
    keep(thinner, rises ? thinner->lowest : thinner->highest);
    keep(thinner, rises ? thinner->highest : thinner->lowest);
    if (ends_line || thinner->has_gap) keep(thinner, thinner->last);
  }
  if (thinner->has_gap) keep(thinner, (TecPoint){thinner->last.x, NAN, NAN, NAN});
  thinner->is_open = thinner->has_gap = false;
}

void tec_thin(TecThinner *thinner, TecPoint point) {
  if (thinner->bins_per_x == 0) {
    keep(thinner, point);
    return;
  }
  double place = (point.x - thinner->first) * thinner->bins_per_x;
  if (place >= thinner->bin + 1 && thinner->bin < TEC_THIN_BINS) {
    close_bin(thinner, false);
    thinner->bin = floor(place);
  }
  if (!isfinite(point.y)) {
    thinner->has_gap |= thinner->points.count > 0;
    return;
  }
  if (thinner->points.count == 0) keep(thinner, point);
  if (!thinner->is_open || point.y < thinner->lowest.y) thinner->lowest = point;
  if (!thinner->is_open || point.y > thinner->highest.y) thinner->highest = point;
  thinner->is_open = true;
  thinner->last = point;
}

TecPoints tec_thin_finish(TecThinner *thinner) {
  close_bin(thinner, true);
  return thinner->points;
}
