/* An operator need not be here if it only calls others that are, as aten::matmul does. A name
 * stands for its in-place form too, unless that is listed. The indices follow PyTorch's schemas. */
#include "workload/trace_operators.h"

#include "base/array.h"

#include <stdio.h>
#include <string.h>

#define WORK(mapper) .map = wt_map_##mapper, .role = WT_ROLE_WORK
#define STAND_IN(mapper) .map = wt_map_##mapper, .role = WT_ROLE_STAND_IN
#define OUTER(mapper) .map = wt_map_##mapper, .role = WT_ROLE_OUTER

static const wt_operator operators[] = {
    {" view _unsafe_view view_as _reshape_alias as_strided t transpose permute expand expand_as "
     "squeeze unsqueeze select slice narrow split split_with_sizes unsafe_split unsafe_chunk chunk "
     "unsafe_split_with_sizes tensor_split unbind unfold unflatten diagonal movedim moveaxis "
     "swapaxes swapdims mT mH numpy_T alias detach lift_fresh broadcast_tensors broadcast_to "
     "meshgrid view_as_real view_as_complex real imag conj _conj resolve_conj resolve_neg "
     "atleast_1d atleast_2d atleast_3d empty empty_like empty_strided empty_permuted new_empty "
     "new_empty_strided resize resize_as set result_type item _local_scalar_dense is_nonzero size "
     "stride numel dim is_floating_point is_complex is_same_size is_pinned record_stream "
     "cudnn_is_acceptable _nnpack_available _debug_has_internal_overlap _fused_sdp_choice "
     "_has_compatible_shallow_copy_type _assert_async _assert_tensor_metadata _efficientzerotensor "
     "_use_cudnn_ctc_loss _c10d_functional::wait_tensor c10d::barrier comms:wait comms:barrier "
     "comms:init inductor::_reinterpret_tensor ",
     .role = WT_ROLE_SILENT},
    {" to type_as contiguous reshape reshape_as flatten ravel zeros zeros_like new_zeros ones "
     "ones_like new_ones full full_like new_full scalar_tensor eye pad constant_pad_nd repeat tile "
     "slice_backward select_backward diagonal_backward slice_scatter select_scatter masked_fill "
     "dropout2d feature_dropout pin_memory _pin_memory diag diag_embed record_param_comms ",
     .role = WT_ROLE_WRAPPER},

    {" mm bmm mv dot vdot _int_mm _scaled_mm _scaled_mm_v2 ", WORK(product)},
    {" addmm _addmm_activation baddbmm addbmm addmv ", WORK(product), .first = 1},
    {" mkldnn_linear _weight_int8pack_mm mkldnn::_linear_pointwise ", WORK(linear)},
    {" _grouped_mm _scaled_grouped_mm transformers::grouped_mm_fallback ", WORK(grouped_product)},

    {" _scaled_dot_product_flash_attention _scaled_dot_product_flash_attention_for_cpu ",
     WORK(attention), .op = WT_ATTENTION, .option = 4},
    {" _scaled_dot_product_efficient_attention _scaled_dot_product_cudnn_attention ",
     WORK(attention), .op = WT_ATTENTION, .option = 6},
    {" _scaled_dot_product_fused_attention_overrideable "
     "_scaled_dot_product_attention_math_for_mps ",
     WORK(attention), .op = WT_ATTENTION, .option = 5},
    {" _scaled_dot_product_attention_math ", STAND_IN(attention), .op = WT_ATTENTION, .option = 5},
    {" _scaled_dot_product_flash_attention_for_cpu_backward ", WORK(attention),
     .op = WT_ATTENTION_BACKWARD, .first = 1, .option = 7},
    {" _scaled_dot_product_flash_attention_backward "
     "_scaled_dot_product_efficient_attention_backward ",
     WORK(attention), .op = WT_ATTENTION_BACKWARD, .first = 1, .option = 11},
    {" _scaled_dot_product_cudnn_attention_backward ", WORK(attention), .op = WT_ATTENTION_BACKWARD,
     .first = 1, .option = 14},
    {" _flash_attention_forward ", WORK(attention_by_token), .op = WT_ATTENTION, .option = 8},
    {" flash_attn::_flash_attn_forward ", WORK(attention_by_token), .op = WT_ATTENTION,
     .option = 5},
    {" _flash_attention_backward flash_attn::_flash_attn_backward ", WORK(attention_by_token),
     .op = WT_ATTENTION_BACKWARD, .first = 1, .option = 11},

    {" lstm gru rnn_tanh rnn_relu ", STAND_IN(recurrent)},
    {" _cudnn_rnn miopen_rnn ", WORK(recurrent), .option = 6},
    {" _cudnn_rnn_backward miopen_rnn_backward ", WORK(recurrent), .option = 10},

    {" convolution _convolution ", WORK(conv), .looks_ahead = true},
    {" convolution_backward thnn_conv2d_backward thnn_conv_depthwise2d_backward ",
     WORK(conv_backward), .option = 0},
    {" cudnn_convolution_backward cudnn_convolution_transpose_backward "
     "mkldnn_convolution_backward ",
     WORK(conv_backward), .option = 1},
    {" max_pool2d_with_indices max_pool3d_with_indices avg_pool2d avg_pool3d ", WORK(pool)},
    {" max_pool1d ", OUTER(pool)},
    {" max_pool2d_with_indices_backward max_pool3d_with_indices_backward avg_pool2d_backward "
     "avg_pool3d_backward _adaptive_avg_pool2d_backward _adaptive_avg_pool3d_backward "
     "adaptive_max_pool2d_backward ",
     WORK(pool), .first = 1},
    {" upsample_nearest1d upsample_nearest2d upsample_nearest3d _upsample_nearest_exact2d "
     "upsample_linear1d upsample_bilinear2d upsample_bicubic2d upsample_trilinear3d "
     "_upsample_bilinear2d_aa _upsample_bicubic2d_aa _adaptive_avg_pool2d _adaptive_avg_pool3d "
     "adaptive_max_pool2d ",
     WORK(resample)},
    {" native_batch_norm cudnn_batch_norm miopen_batch_norm _native_batch_norm_legit ",
     WORK(batch_norm), .inputs = 1},
    {" _native_batch_norm_legit_no_training batch_norm_elemt ", WORK(batch_norm), .inputs = 1},
    {" native_batch_norm_backward cudnn_batch_norm_backward miopen_batch_norm_backward "
     "batch_norm_backward ",
     WORK(batch_norm), .inputs = 2},
    {" native_group_norm ", WORK(group_norm), .inputs = 1},
    {" native_group_norm_backward ", WORK(group_norm), .inputs = 2},

    {" native_layer_norm ", WORK(layer_norm), .inputs = 1, .option = 1},
    {" rms_norm ", STAND_IN(layer_norm), .inputs = 1, .option = 1},
    {" _fused_rms_norm ", OUTER(layer_norm), .inputs = 1, .option = 1},
    {" native_layer_norm_backward _fused_rms_norm_backward ", WORK(layer_norm), .inputs = 2,
     .option = 2},
    {" _softmax _log_softmax _masked_softmax ", WORK(softmax), .inputs = 1},
    {" _softmax_backward_data _log_softmax_backward_data ", WORK(softmax), .inputs = 2},
    {" sum nansum mean prod amax amin aminmax max min argmax argmin all any var std var_mean "
     "std_mean count_nonzero batch_norm_stats ",
     WORK(reduce), .option = 1},
    {" linalg_vector_norm norm ", WORK(reduce), .option = 2},
    {" topk kthvalue median ", WORK(reduce), .option = 2, .passes = 4},
    {" nonzero histc bincount equal ", WORK(reduce), .option = WT_MOST_ARGUMENTS - 1},

    {" add sub rsub mul div true_divide floor_divide remainder fmod maximum minimum bitwise_and "
     "bitwise_or bitwise_xor __lshift__ __rshift__ bitwise_left_shift bitwise_right_shift pow "
     "threshold_backward hardtanh_backward leaky_relu_backward sigmoid_backward tanh_backward "
     "hardswish_backward hardsigmoid_backward native_dropout_backward masked_fill_ _prelu_kernel "
     "complex copysign ",
     WORK(elementwise), .op = WT_ARITHMETIC, .inputs = 2},
    {" addcmul addcdiv lerp clamp clip _prelu_kernel_backward mse_loss_backward ",
     WORK(elementwise), .op = WT_ARITHMETIC, .inputs = 3},
    {" neg abs sign sgn relu clamp_min clamp_max threshold hardtanh leaky_relu hardswish "
     "hardsigmoid reciprocal sqrt rsqrt floor ceil round trunc frac bitwise_not nan_to_num ",
     WORK(elementwise), .op = WT_ARITHMETIC, .inputs = 1},
    {" gelu silu mish elu sigmoid tanh softplus log_sigmoid_forward exp exp2 expm1 log log2 log10 "
     "log1p logit erf erfc erfinv sin cos tan asin acos atan sinh cosh lgamma ",
     WORK(elementwise), .op = WT_ACTIVATION, .inputs = 1},
    {" gelu_backward silu_backward mish_backward softplus_backward log_sigmoid_backward atan2 "
     "logaddexp xlogy polar ",
     WORK(elementwise), .op = WT_ACTIVATION, .inputs = 2},
    {" eq ne lt le gt ge logical_and logical_or logical_xor ", WORK(elementwise),
     .op = WT_ARITHMETIC, .inputs = 2, .tests = true},
    {" logical_not isnan isneginf isposinf signbit isin ", WORK(elementwise), .op = WT_ARITHMETIC,
     .inputs = 1, .tests = true},
    {" where _s_where ", WORK(elementwise), .op = WT_SELECT, .inputs = 3},
    {" mse_loss smooth_l1_loss huber_loss binary_cross_entropy ", WORK(reduce),
     .option = WT_MOST_ARGUMENTS - 1, .passes = 4},
    {" tril triu flip roll cumsum cumprod glu reflection_pad1d reflection_pad2d reflection_pad3d "
     "replication_pad1d replication_pad2d replication_pad3d reflection_pad1d_backward "
     "reflection_pad2d_backward replication_pad2d_backward upsample_nearest1d_backward "
     "upsample_nearest2d_backward upsample_nearest3d_backward upsample_linear1d_backward "
     "upsample_bilinear2d_backward upsample_bicubic2d_backward pixel_shuffle pixel_unshuffle "
     "_transform_bias_rescale_qkv _weight_norm_interface ",
     WORK(elementwise), .op = WT_COPY, .inputs = 1},
    {" _weight_norm_interface_backward ", WORK(elementwise), .op = WT_COPY, .inputs = 2},
    {" sort ", WORK(elementwise), .op = WT_COPY, .inputs = 1, .passes = 4},

    {" dropout ", STAND_IN(dropout)},
    {" native_dropout _fused_dropout ", WORK(dropout)},
    {" copy ", WORK(copy), .is_chore = true},
    {" _to_copy clone ", OUTER(conversion), .is_chore = true},
    {" fill zero ", WORK(fill), .op = WT_ARITHMETIC, .is_chore = true},
    {" arange linspace ", WORK(fill), .op = WT_ARITHMETIC},
    {" normal uniform random bernoulli exponential ", WORK(fill), .op = WT_ACTIVATION},
    {" nll_loss_backward nll_loss2d_backward ", WORK(fill), .op = WT_ARITHMETIC, .first = 1},
    {" nll_loss_forward nll_loss2d_forward ", WORK(elementwise), .op = WT_COPY, .first = 1,
     .inputs = 1},

    {" cat _cat stack ", WORK(join), .looks_ahead = true},
    {" embedding _embedding_bag _embedding_bag_forward_only ", WORK(embedding)},
    {" embedding_dense_backward ", WORK(embedding_backward)},
    {" index_select ", WORK(select_rows)},
    {" index _unsafe_index ", WORK(index), .looks_ahead = true},
    {" gather scatter scatter_add scatter_reduce _index_put_impl_ ", WORK(scatter), .option = 2},
    {" index_put ", OUTER(scatter), .option = 2},
    {" index_add index_copy ", WORK(scatter), .option = 3},
    {" masked_scatter masked_select ", WORK(scatter), .option = 0},

    {" _foreach_ ", .map = wt_map_lists, .role = WT_ROLE_LISTS},
    {" _fused_adam _fused_adamw ", WORK(lists), .inputs = 4},
    {" _fused_sgd _fused_adagrad ", WORK(lists), .inputs = 3},
    {" _amp_foreach_non_finite_check_and_unscale ", WORK(lists), .inputs = 1},
    {" triton_poi_ triton_red_ triton_per_ ", WORK(one_pass)},

    /* On a GPU, NCCL's own events inside these say more. */
    {" c10d::allreduce c10d::allreduce_coalesced _c10d_functional::all_reduce ", OUTER(collective),
     .op = WT_ALL_REDUCE},
    {" c10d::_allgather_base c10d::allgather c10d::allgather_into_tensor_coalesced "
     "c10d::broadcast ",
     OUTER(collective), .op = WT_ALL_GATHER},
    {" c10d::_reduce_scatter_base c10d::reduce_scatter c10d::reduce_scatter_tensor_coalesced ",
     OUTER(collective), .op = WT_REDUCE_SCATTER},
    {" c10d::alltoall_base c10d::alltoall ", OUTER(collective), .op = WT_ALL_TO_ALL},
    {" comms:allreduce comms:all_reduce comms:allreduce_coalesced nccl:all_reduce ",
     WORK(collective), .op = WT_ALL_REDUCE},
    {" comms:_allgather_base comms:all_gather comms:allgather_into_tensor_coalesced "
     "comms:broadcast "
     "nccl:_all_gather_base nccl:all_gather nccl:broadcast ",
     WORK(collective), .op = WT_ALL_GATHER},
    {" comms:_reduce_scatter_base comms:reduce_scatter comms:reduce_scatter_tensor_coalesced "
     "nccl:_reduce_scatter_base nccl:reduce_scatter ",
     WORK(collective), .op = WT_REDUCE_SCATTER},
    {" comms:all_to_all comms:all_to_allv nccl:all_to_all ", WORK(collective), .op = WT_ALL_TO_ALL},

    {" Optimizer.step# ", .role = WT_ROLE_OPTIMIZER},
    {" Torch-Compiled ", .role = WT_ROLE_COMPILED},
    {" torch::autograd::AccumulateGrad ", .role = WT_ROLE_GRADIENT},
    {" autograd:: torch::autograd:: ", .role = WT_ROLE_NODE},
};

static const wt_operator *listed(const char *name, size_t length) {
    char word[96];
    if (length == 0 || length + 3 > sizeof word || memchr(name, ' ', length)) {
        return NULL;
    }
    snprintf(word, sizeof word, " %.*s ", (int)length, name);
    for (size_t i = 0; i < WT_COUNT(operators); i++) {
        if (strstr(operators[i].names, word)) {
            return &operators[i];
        }
    }
    return NULL;
}

const wt_operator *wt_operator_named(const char *name) {
    static const char *const families[] = {
        "_foreach_",       "triton_poi_", "triton_red_",       "triton_per_",
        "Optimizer.step#", "autograd::",  "torch::autograd::", "Torch-Compiled"};
    static const wt_operator unknown = {"", wt_map_one_pass, .role = WT_ROLE_UNKNOWN};
    static const wt_operator node = {"", .role = WT_ROLE_NODE};
    bool is_aten = strncmp(name, "aten::", 6) == 0;
    name += is_aten ? 6 : 0;
    size_t length = strlen(name);
    const wt_operator *found = listed(name, length);
    if (!found && length > 1 && name[length - 1] == '_') {
        found = listed(name, length - 1);
    }
    /* A bare name is a user's own, whatever it happens to match. */
    if (found && (is_aten || strchr(name, ':') || found->role == WT_ROLE_SILENT)) {
        return found;
    }
    for (size_t i = 0; i < WT_COUNT(families); i++) {
        if (strncmp(name, families[i], strlen(families[i])) == 0) {
            return listed(families[i], strlen(families[i]));
        }
    }
    return !is_aten && strstr(name, "Backward") ? &node : &unknown;
}
