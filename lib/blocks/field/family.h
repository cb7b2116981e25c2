// The block types that others of this family recognise among their neighbours.
#pragma once

#include "tectum/block.h"

extern const TecBlockType tec_field_block, tec_node_block, tec_bump_block, tec_kernel_block,
    tec_sum_over_block;
