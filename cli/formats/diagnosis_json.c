#include "formats/diagnosis.h"

static json_t *describe_verdict(const epca_verdict *verdict) {
    json_t *object = json_object();
    json_put(object, "verdict", json_text(epca_ergodicity_name(verdict->answer)));
    json_put(object, "basis", json_text(epca_basis_name(verdict->basis)));
    json_put(object, "criterion", json_text(verdict->criterion));
    json_put(object, "reason", json_text(verdict->reason));
    return object;
}

static json_t *describe_decay(const epca_decay *decay) {
    if (decay->basis == EPCA_NO_BASIS) return json_null();
    json_t *object = json_object();
    json_put(object, "basis", json_text(epca_basis_name(decay->basis)));
    json_put(object, "factor", json_finite(decay->factor));
    json_put(object, "steps", json_unsigned(decay->steps));
    json_put(object, "distance", json_unsigned(decay->distance));
    return object;
}

static json_t *describe_measure(const epca_invariant_measure *measure, const epca_model *model) {
    if (measure->kind == EPCA_NO_MEASURE) return json_null();
    bool is_product = measure->kind == EPCA_PRODUCT_MEASURE;
    json_t *object = json_object();
    json_put(object, "kind", json_text(is_product ? "product" : "markov"));
    json_put(object, "state", json_text(epca_model_state_name(model, 1)));
    json_put(object, "density", json_finite(measure->density));
    if (is_product) return object;
    json_t *step = json_array();
    /* As reals, since json_print takes every integer for unsigned. */
    for (int axis = 0; axis < epca_model_dimension(model); axis++)
        json_array_append_new(step, json_finite((double)measure->step[axis]));
    json_put(object, "other_state", json_text(epca_model_state_name(model, 0)));
    json_put(object, "after", json_pack("[ff]", measure->after[0], measure->after[1]));
    json_put(object, "step", step);
    return object;
}

static json_t *describe_classes(const epca_class_structure *classes) {
    if (classes->closed == 0) return json_null();
    json_t *object = json_object();
    json_put(object, "configurations", json_unsigned(classes->configurations));
    json_put(object, "recurrent", json_unsigned(classes->recurrent));
    json_put(object, "closed", json_unsigned(classes->closed));
    json_put(object, "period", json_unsigned(classes->period));
    return object;
}

json_t *diagnosis_record(const epca_diagnosis *found, const epca_model *model) {
    json_t *result = json_object();
    json_put(result, "pca", describe_verdict(&found->pca));
    json_put(result, "envelope", describe_verdict(&found->envelope));
    json_put(result, "decay", describe_decay(&found->decay));
    json_put(result, "invariant_measure", describe_measure(&found->measure, model));
    json_put(result, "classes", describe_classes(&found->classes));
    json_put(result, "used_seed", json_boolean(found->used_seed));
    return result;
}
