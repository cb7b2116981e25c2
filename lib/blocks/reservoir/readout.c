#include "blocks/reservoir/readout.h"

#include "numeric/vector.h"

void tec_declare_readout(TecBlock *block) {
  TecReadoutConfig *config = tec_config(block);
  if (config->washout > 0)
    tec_whole_steps(block, "washout", config->washout, &config->washout_steps);
  tec_set_input_shape(block, TEC_READOUT_GATE, TEC_SCALAR);
}

void tec_check_readout(TecBlock *block) {
  TecShape shape = tec_input_shape(block, TEC_READOUT_TARGET);
  tec_set_output_shape(block, TEC_READOUT_OUT, shape);
  tec_set_output_shape(block, TEC_READOUT_BIAS, shape);
  tec_set_output_shape(block, TEC_READOUT_WEIGHTS,
                       TEC_MATRIX(tec_shape_size(shape), tec_input_size(block, TEC_READOUT_IN)));
}

bool tec_readout_is_open(const TecReadout *readout) {
  return !readout->gate || *readout->gate != 0;
}

bool tec_readout_learns(const TecReadout *readout) {
  return tec_readout_is_open(readout) && tec_learning(readout->instance) &&
         readout->clock->steps - readout->clock->phase_start >= readout->config->washout_steps;
}

static void predict(void *data) {
  const TecReadout *self = data;
  if (!tec_readout_is_open(self)) return;
  tec_matrix_vector(self->out, self->weights.values, self->outputs, self->features,
                    self->weights.stride, self->in);
  for (size_t i = 0; i < self->outputs; i++) self->out[i] += self->bias[i];
}

void tec_build_readout(TecInstance *instance, TecReadout *readout) {
  const TecBlock *block = tec_block(instance);
  size_t features = tec_input_size(block, TEC_READOUT_IN);
  size_t outputs = tec_input_size(block, TEC_READOUT_TARGET);
  *readout = (TecReadout){
      instance,
      tec_params(instance),
      tec_clock(instance),
      features,
      outputs,
      tec_input(instance, TEC_READOUT_IN),
      tec_input(instance, TEC_READOUT_TARGET),
      tec_input_connected(block, TEC_READOUT_GATE) ? tec_input(instance, TEC_READOUT_GATE) : NULL,
      tec_output(instance, TEC_READOUT_OUT),
      tec_output(instance, TEC_READOUT_BIAS),
      {outputs, features, features,
       .values = tec_state(instance, "weights", outputs * features, TEC_LEARNED)}};
  tec_publish(instance, TEC_READOUT_WEIGHTS, &readout->weights);
  tec_on(instance, TEC_COMPUTE, predict, readout);
}
