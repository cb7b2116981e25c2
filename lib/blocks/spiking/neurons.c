// Spiking cells from the user's equations. In each step the state advances, cells over threshold
// fire, jumps arrive, and the cells that fired are reset: the order that Brian2 keeps.
#include <string.h>

#include "blocks/spiking/activity.h"
#include "blocks/spiking/model.h"

static const TecParam REFRACTORY[] = {
    TEC_PARAM(TecRefractory, duration, TEC_EXPRESSION, .unit = TEC_TIME, .required = true,
              .help = "the shortest time between two spikes; may differ by cell"),
    TEC_PARAM(TecRefractory, hold, TEC_ENTRIES,
              .help = "the variables that keep their reset value meanwhile, ignoring jumps"),
    {0},
};

static const TecParam PARAMS[] = {
    TEC_PARAM(TecCellModel, count, TEC_INTEGER, .range = TEC_POSITIVE, .fallback = "1",
              .help = "how many cells"),
    TEC_PARAM(TecCellModel, equations, TEC_STATEMENTS, .required = true,
              .help = "`dx/dt = ...` for each variable, and any `name = ...` that they share"),
    TEC_PARAM(TecCellModel, parameters, TEC_ENTRIES,
              .help = "`name: value` pairs: one value for all cells, one for each, or a draw"),
    TEC_PARAM(TecCellModel, initial, TEC_ENTRIES,
              .help = "`name: value` pairs, which may use the parameters and earlier variables; by "
                      "default zero"),
    TEC_PARAM(TecCellModel, inputs, TEC_ENTRIES,
              .help = "names of signals with one value per cell, or `name: size` pairs"),
    TEC_PARAM(TecCellModel, threshold, TEC_EXPRESSION,
              .help = "the condition on which a cell fires"),
    TEC_PARAM(TecCellModel, reset, TEC_STATEMENTS,
              .help = "assignments, made in order in each cell that fired"),
    TEC_PARAM(TecCellModel, refractory, TEC_GROUP, .fields = REFRACTORY,
              .help = "a time after each spike in which the cell cannot fire"),
    TEC_PARAM(TecCellModel, method, TEC_CHOICE,
              .choices = (const char *const[]){"exact", "exponential_euler", "euler", "rk4",
                                               "rkf45", "rkck", "rk8pd", NULL},
              .help = "by default exact where that is possible, else euler; the last three are "
                      "adaptive, and locate spikes inside the step"),
    TEC_PARAM(TecCellModel, tolerance, TEC_NUMBER, .range = TEC_POSITIVE, .fallback = "1e-8",
              .help = "absolute and relative error per substep, for adaptive methods"),
    TEC_PARAM(
        TecCellModel, noise, TEC_ENTRIES,
        .help = "`name: g` adds g dW to that variable; g is per square root of the time unit"),
    {0},
};

static double *make_array(TecInstance *instance, size_t position, double *const *arrays) {
  const TecCellModel *model = tec_params(instance);
  const TecVariable *variable = &model->variables.items[position];
  size_t size = tec_shape_size(variable->shape);
  if (position == model->active) {
    double *active = tec_raw_state(instance, "active", size * sizeof(double), TEC_DYNAMIC);
    for (size_t cell = 0; cell < size; cell++) active[cell] = 1;
    return active;
  }
  if (position > model->active) return tec_doubles(instance, size);
  if (position >= model->first_input)
    return (double *)tec_input(instance, position - model->first_input);
  double *values =
      position < model->first_state
          ? tec_doubles(instance, size)
          : tec_output(instance, TEC_CELLS_FIRST_STATE + position - model->first_state);
  if (model->start[position]) {
    memcpy(values,
           tec_evaluate(instance, model->start[position], variable->name,
                        (const double *const *)arrays),
           size * sizeof(double));
  }
  return values;
}

static void build(TecInstance *instance) {
  const TecCellModel *model = tec_params(instance);
  double **arrays = tec_buffer(instance, model->variables.count, sizeof(double *));
  for (size_t i = 0; i < model->variables.count; i++) arrays[i] = make_array(instance, i, arrays);
  const double *rest_times =
      model->rest_time
          ? tec_evaluate(instance, model->rest_time, "refractory", (const double *const *)arrays)
          : NULL;
  if (model->method >= TEC_CELLS_FIRST_ADAPTIVE) {
    tec_build_adaptive_cells(instance, arrays, rest_times);
  } else {
    tec_build_clocked_cells(instance, arrays, rest_times);
  }
  tec_build_activity(instance);
}

const TecBlockType tec_neurons_block = {
    "neurons",
    "Spiking cells, from equations, a threshold and a reset.",
    PARAMS,
    sizeof(TecCellModel),
    .outputs = TEC_SPIKING_OUTPUTS("the cells that fired"),
    .more_ports =
        "one input for each name in `inputs`; for each variable an output, and an input "
        "that spikes add their weight to; with adaptive methods, the output `spike_time`",
    .declare = tec_cell_model_declare,
    .check = tec_cell_model_check,
    .build = build,
};
