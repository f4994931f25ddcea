// Package selector predicts which of a few variants is fastest at a shape that was
// never timed. The tuner fits a [Model] to a sweep, and a profile stores it.
//
// Each variant has a cost model in terms of tiles, waves and depth, which follows the
// steps that tile sizes cause. If its family can estimate its time, that estimate serves instead.
// What the cost model gets wrong at the sampled shapes is stored too,
// and the errors at the nearest samples correct a prediction. No parameter is known by
// name: the tile sizes are fitted like the coefficients.
//
// A partial model also stores the variants' gains over the default, and picks nothing where
// those are small or uncertain.
package selector
