package shuffle

import "testing"

// Tez's own testPerIOCounterAggregation looks these up without creating them.
func TestOrderedInputListsCountersThatStayZero(t *testing.T) {
	listed := make(map[string]bool)
	for c := range newInputRig(t, 1, rigGrant, nil).Counters.All() {
		listed[c.Name()] = true
	}
	for _, name := range []string{
		"ADDITIONAL_SPILLS_BYTES_READ", "ADDITIONAL_SPILLS_BYTES_WRITTEN", "COMBINE_INPUT_RECORDS", "MERGED_MAP_OUTPUTS",
		"NUM_DISK_TO_DISK_MERGES", "NUM_FAILED_SHUFFLE_INPUTS", "NUM_MEM_TO_DISK_MERGES", "NUM_SHUFFLED_INPUTS",
		"NUM_SKIPPED_INPUTS", "REDUCE_INPUT_GROUPS", "REDUCE_INPUT_RECORDS", "SHUFFLE_BYTES", "SHUFFLE_BYTES_DECOMPRESSED",
		"SHUFFLE_BYTES_DISK_DIRECT", "SHUFFLE_BYTES_TO_DISK", "SHUFFLE_BYTES_TO_MEM", "SPILLED_RECORDS",
	} {
		if !listed[name] {
			t.Errorf("%s is not listed", name)
		}
	}
}
