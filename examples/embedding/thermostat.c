// A program that keeps the world to itself, and lets a Tectum model control it.
//   cc thermostat.c $(pkg-config --cflags --libs tectum) -o thermostat && ./thermostat
//   thermostat.yaml
#include <stdio.h>
#include <tectum/model.h>

int main(int argc, char **argv) {
  if (argc < 2) {
    fputs("usage: thermostat SPEC [NAME=VALUE]...\n", stderr);
    return 2;
  }
  TecModel *model = tec_model_open(
      argv[1], &(TecModelOptions){.seed = 1, .settings = (const char *const *)argv + 2});

  double temperature = 15;
  double then = 0;
  do {
    double heating = 0;
    tec_model_read(model, "heating", &heating, 1);
    double now = tec_model_time(model);
    temperature += (now - then) * (15 - temperature + 10 * heating);
    then = now;
    tec_model_write(model, "sensor.temperature", &temperature, 1);
  } while (tec_model_step(model, 10));

  double settled = tec_model_metric(model, "settled");
  const char *error = tec_model_error(model);
  if (error) {
    fprintf(stderr, "%s\n", error);
  } else {
    printf("the room settles at %.1f degrees\n", settled);
  }
  tec_model_close(model);
  return error != NULL;
}
