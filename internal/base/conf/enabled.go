package conf

// The two names of tezling's off switch. Hive's authorization lets users set only the second.
const (
	EnabledKey     = "tezling.enabled"
	UserEnabledKey = "tez.task.tezling.enabled"
)

// SwitchedOffBy returns a name of the off switch that is set to false, or nothing.
func (c *Conf) SwitchedOffBy() string {
	for _, key := range []string{EnabledKey, UserEnabledKey} {
		if !c.Bool(key, true) {
			return key
		}
	}
	return ""
}
