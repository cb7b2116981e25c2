#include "blocks/field/family.h"

#include "tectum/registry.h"

extern const TecBlockType tec_ridge_block, tec_gate_block, tec_shift_block, tec_normalise_block,
    tec_peaks_block, tec_centre_of_mass_block, tec_memory_trace_block, tec_hebb_block,
    tec_gain_map_block;

static const TecLowering LOWERINGS[] = {
    {"sum_over", TEC_LOWER_KERNEL, TEC_SIGNAL, .when = "sum_over", .bare = "axes"},
    {"kernel", TEC_LOWER_KERNEL, TEC_SIGNAL, .when = "kernel", .bare = "weights"},
    {"ridge", TEC_LOWER_KERNEL, TEC_SIGNAL, .when = "ridge", .bare = "axes"},
    {0},
};

const TecFamily tec_field_family = {
    "field",
    .blocks = (const TecBlockType *const[]){&tec_field_block, &tec_node_block, &tec_bump_block,
                                            &tec_kernel_block, &tec_sum_over_block,
                                            &tec_ridge_block, &tec_gate_block, &tec_shift_block,
                                            &tec_normalise_block, &tec_peaks_block,
                                            &tec_centre_of_mass_block, &tec_memory_trace_block,
                                            &tec_hebb_block, &tec_gain_map_block, NULL},
    .lowerings = LOWERINGS,
};
