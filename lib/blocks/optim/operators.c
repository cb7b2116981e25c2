// c is the memory's centre, g its best point, N a standard normal draw and U a uniform one.
#include "blocks/optim/operators.h"

#define EACH_AXIS(i) for (size_t i = 0; (i) < in->size; (i)++)

static double uniform(TecOperands *in) {
  return tec_draw_uniform(&in->draws);
}

static double normal(TecOperands *in) {
  return tec_draw_normal(&in->draws);
}

static const double *remembered(const TecOperands *in, size_t row) {
  return in->points->rows + row * in->size;
}

static void pick_distinct(TecOperands *in, size_t count, const double **points) {
  size_t rows[3];
  tec_draw_distinct(&in->draws, in->points->count, count, rows);
  for (size_t k = 0; k < count; k++) points[k] = remembered(in, rows[k]);
}

// With a chance that falls linearly with rank.
static const double *pick_by_rank(TecOperands *in) {
  return remembered(in, (size_t)((1 - sqrt(uniform(in))) * (double)in->points->count));
}

static double squared_distance(const TecOperands *in, const double *a, const double *b) {
  double sum = 0;
  EACH_AXIS(i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

// x = c + pull (g - c) + spread N
static void near_centre(TecOperands *in, double pull, double spread, double *x) {
  EACH_AXIS(i) x[i] = in->centre[i] + pull * (in->best[i] - in->centre[i]) + spread * normal(in);
}

// Steps of exponent 1.5, by the method of Mantegna (1994).
static void levy(TecOperands *in, double *x) {
  near_centre(in, 0.1, 0, x);
  EACH_AXIS(i) {
    double denominator = normal(in);
    x[i] += 0.3 * 0.6965745 * normal(in) / cbrt(denominator * denominator + 1e-30);
  }
}

static void differential(TecOperands *in, double *x) {
  const double *from[3];
  pick_distinct(in, 3, from);
  EACH_AXIS(i)
  x[i] = uniform(in) < 0.9 ? from[0][i] + 0.8 * (from[1][i] - from[2][i]) : in->centre[i];
}

static void swarm(TecOperands *in, double *x) {
  near_centre(in, 0, 0.05, x);
  EACH_AXIS(i) {
    double pull = uniform(in) * (in->centre[i] - x[i]);
    pull += uniform(in) * (in->best[i] - x[i]);
    x[i] += in->velocity[i] = tec_clip(0.7 * in->velocity[i] + 1.5 * pull, 0.5);
  }
}

// Turns pairs of c's coordinates about g; an odd one out only shrinks.
static void spiral(TecOperands *in, double *x) {
  for (size_t i = 0; i < in->size; i += 2) {
    double angle = 2 * M_PI * uniform(in);
    double shrink = pow(fmin(0.999, 0.995 * (0.9 + 0.2 * uniform(in))), angle);
    double along = shrink * (in->centre[i] - in->best[i]);
    x[i] = in->best[i] + along;
    if (i + 1 == in->size) break;
    double across = shrink * (in->centre[i + 1] - in->best[i + 1]);
    x[i] = in->best[i] + cos(angle) * along - sin(angle) * across;
    x[i + 1] = in->best[i + 1] + sin(angle) * along + cos(angle) * across;
  }
}

static void scatter(TecOperands *in, double *x) {
  EACH_AXIS(i) x[i] = in->centre[i] + uniform(in) - 0.5;
}

static void walk(TecOperands *in, double *x) {
  const double *from[2];
  pick_distinct(in, 2, from);
  double step = 0.1 * uniform(in);
  EACH_AXIS(i) x[i] = in->centre[i] + (uniform(in) < 0.75 ? step * (from[0][i] - from[1][i]) : 0);
}

// Pulled towards each remembered point by its mass: how far its value lies below the worst.
static void gravitational(TecOperands *in, double *x) {
  const double *values = in->values->rows;
  size_t count = tec_paired_rows(in->points, in->values);
  double total = 0;
  for (size_t row = 0; row < count; row++) total += values[count - 1] - values[row];
  near_centre(in, 0, 0.05, in->spare);
  memcpy(x, in->spare, in->size * sizeof *x);
  double strength = uniform(in) * exp(-0.02 * in->calls);
  for (size_t row = 0; row < count && total > 0 && isfinite(total); row++) {
    const double *point = remembered(in, row);
    double pull = strength * (values[count - 1] - values[row]) / total /
                  (sqrt(squared_distance(in, point, in->spare)) + 1e-12);
    EACH_AXIS(i) x[i] += pull * (point[i] - in->spare[i]);
  }
}

static void firefly(TecOperands *in, double *x) {
  near_centre(in, exp(-squared_distance(in, in->best, in->centre)), 0.2, x);
}

static void central_force(TecOperands *in, double *x) {
  near_centre(in, 0, 0.2, x);
  double pull = 2 * uniform(in) / (squared_distance(in, in->best, x) + 1e-12);
  EACH_AXIS(i) x[i] += pull * (in->best[i] - x[i]) + 0.1 * normal(in);
}

// BLX-0.5 (Eshelman and Schaffer 1993).
static void crossover(TecOperands *in, double *x) {
  const double *mother = pick_by_rank(in);
  const double *father = pick_by_rank(in);
  EACH_AXIS(i) x[i] = mother[i] + (2 * uniform(in) - 0.5) * (father[i] - mother[i]);
}

static void mutation(TecOperands *in, double *x) {
  const double *parent = NULL;
  pick_distinct(in, 1, &parent);
  EACH_AXIS(i) x[i] = parent[i] + (uniform(in) < 0.2 ? 0.3 * normal(in) : 0);
}

static void annealing(TecOperands *in, double *x) {
  double temperature = fmax(0.01, pow(0.995, in->calls));
  near_centre(in, 0.3 * (1 - temperature), temperature, x);
}

// A point within 0.1 of a recent centre is replaced by a step of 0.2 from c that leads away.
static void tabu(TecOperands *in, double *x) {
  near_centre(in, 0, 0.2, x);
  for (size_t k = 0; k < tec_row_count(in->calls, TEC_TABU_LENGTH); k++) {
    const double *visited = in->visited + k * in->size;
    double distance = sqrt(squared_distance(in, x, visited));
    if (distance >= 0.1 || distance == 0) continue;
    EACH_AXIS(i) x[i] = in->centre[i] + 0.2 * (x[i] - visited[i]) / distance;
    return;
  }
}

static void note_visit(TecOperands *in) {
  memcpy(in->visited + (size_t)in->calls % TEC_TABU_LENGTH * in->size, in->centre,
         in->size * sizeof(double));
}

const TecOperator tec_operators[] = {
    {"levy", levy},
    {"differential", differential},
    {"swarm", swarm},
    {"spiral", spiral},
    {"random", scatter},
    {"walk", walk},
    {"gravitational", gravitational},
    {"firefly", firefly},
    {"central_force", central_force},
    {"crossover", crossover},
    {"mutation", mutation},
    {"annealing", annealing},
    {"tabu", tabu, note_visit},
    {0},
};
