package child

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/tezling/tezling/child/ipo"
	"github.com/tezling/tezling/internal/base/conf"
	"github.com/tezling/tezling/umbilical"
)

const (
	scaleKey          = "tez.task.scale.memory."
	weightedAllocator = "org.apache.tez.runtime.library.resources.WeightedScalingMemoryDistributor"
	defaultWeights    = "PARTITIONED_UNSORTED_OUTPUT:1,UNSORTED_OUTPUT:1,UNSORTED_INPUT:1,SORTED_OUTPUT:12,SORTED_MERGED_INPUT:12,PROCESSOR:1,OTHER:1"
)

func checkAllocator(settings *conf.Conf) error {
	class := settings.Trimmed(scaleKey+"allocator.class", weightedAllocator)
	if class != weightedAllocator && settings.Bool(scaleKey+"enabled", true) {
		return ipo.Unsupportedf(ipo.ReasonMemoryAllocator, "the memory allocator %s has no Go twin", class)
	}
	return nil
}

func (a *attempt) grantMemory() error {
	var claims []*part
	for _, p := range a.parts {
		if p.request.Bytes < 0 {
			return fmt.Errorf("%s asked for %d bytes of memory", p, p.request.Bytes)
		}
		if p != a.processor.part || p.request.Bytes > 0 {
			claims = append(claims, p)
		}
	}
	if a.guard != nil && a.guard.Known.Bytes > 0 {
		a.settings.Set(scaleKey+"enabled", "true") // requests in full could not be met
	}
	if err := distribute(a.task.Memory, claims, a.settings); err != nil {
		return err
	}
	for _, p := range claims {
		a.task.Log.Info("memory granted", "part", p.String(), "requested", p.request.Bytes, "granted", p.grant)
	}
	return a.settings.Err()
}

// distribute sets the grant of each claim as Tez's weighted allocator does: it
// holds some of the budget back, and shares the rest by weight times request.
func distribute(budget int64, claims []*part, settings *conf.Conf) error {
	if !settings.Bool(scaleKey+"enabled", true) {
		for _, p := range claims {
			p.grant = p.request.Bytes
		}
		return nil
	}
	weight, err := weigh(claims, settings)
	if err != nil {
		return err
	}
	reserve := settings.Float(scaleKey+"reserve-fraction", 0.3) + min(
		settings.Float(scaleKey+"additional-reservation.fraction.max", 0.1),
		settings.Float(scaleKey+"additional-reservation.fraction.per-io", 0.015)*float64(len(claims)))
	if !(reserve >= 0 && reserve <= 1) {
		return fmt.Errorf("%sreserve-fraction and the additional reservation add up to %v, which is not between 0 and 1", scaleKey, reserve)
	}
	available := int64(float64(budget) - reserve*float64(budget))

	var demand float64
	for _, p := range claims {
		demand += weight[p] * float64(p.request.Bytes)
	}
	granted, weights := map[umbilical.Role]float64{}, map[umbilical.Role]float64{}
	for _, p := range claims {
		if demand > 0 {
			p.grant = min(p.request.Bytes, int64(weight[p]*float64(p.request.Bytes)/demand*float64(available)))
		}
		granted[p.id.Role] += float64(p.grant)
		weights[p.id.Role] += weight[p]
	}

	// Where inputs and outputs are not busy at once, each may use the other's share.
	borrow := func(borrowers, lenders umbilical.Role) {
		for _, p := range claims {
			if p.id.Role == borrowers && weight[p] > 0 {
				p.grant = min(p.request.Bytes, p.grant+int64(granted[lenders]*weight[p]/weights[borrowers]))
			}
		}
	}
	if !settings.Bool(scaleKey+"input-output-concurrent", true) {
		borrow(umbilical.Output, umbilical.Input)
		if settings.Bool(scaleKey+"non-concurrent-inputs.enabled", false) {
			borrow(umbilical.Input, umbilical.Output)
		}
	}
	return nil
}

// weigh returns the weight of each claim. If all are 0, all become 1.
func weigh(claims []*part, settings *conf.Conf) (map[*part]float64, error) {
	byUse := make(map[ipo.MemoryUse]float64)
	for _, ratio := range settings.Strings(scaleKey+"ratios", strings.Split(defaultWeights, ",")...) {
		use, number, _ := strings.Cut(ratio, ":")
		weight, err := strconv.ParseUint(number, 10, 31)
		if err != nil || !strings.Contains(","+defaultWeights, ","+use+":") {
			return nil, fmt.Errorf("%sratios has the entry %q; it should look like %s", scaleKey, ratio, defaultWeights)
		}
		byUse[ipo.MemoryUse(use)] = float64(weight)
	}
	weights, sum := make(map[*part]float64), 0.0
	for _, p := range claims {
		weights[p] = byUse[cmp.Or(p.request.Use, "OTHER")]
		sum += weights[p]
	}
	if sum == 0 {
		for p := range weights {
			weights[p] = 1
		}
	}
	return weights, nil
}
