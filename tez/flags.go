package tez

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tezling/tezling/internal/site/sites"
)

// ParseFlags takes the place of [flag.Parse]. To the program's own flags it adds --local, -D KEY=VALUE,
// --queue, --keytab and --principal, and returns what they ask for as one option. Flags may also follow
// the operands.
//
// It is given the names of the operands, and returns their values. The last name may end in "..." to
// stand for one or more. After a mistake it prints the usage, and exits with the code 2.
func ParseFlags(operands ...string) (RunOption, []string) {
	option, values, err := parseFlags(flag.CommandLine, os.Args[1:], operands)
	if err != nil {
		os.Exit(2)
	}
	return option, values
}

func parseFlags(set *flag.FlagSet, args, operands []string) (_ RunOption, values []string, _ error) {
	var given runOptions
	set.BoolVar(&given.local, "local", false, "run in this process, on local files")
	set.StringVar(&given.queue, "queue", "", "the YARN queue's `name`")
	set.StringVar(&given.keytab, "keytab", "", "log in to Kerberos with this `file`, not with the ticket of kinit")
	set.StringVar(&given.principal, "principal", "", "the Kerberos principal's `name`, if the keytab holds several")
	set.Func("D", "a setting of Hadoop or Tez, as `KEY=VALUE`; it may be repeated", func(text string) error {
		setting, err := sites.ParseSetting(text)
		given.settings.put(Set(setting.Key, setting.Value))
		return err
	})
	set.Usage = func() {
		fmt.Fprintln(set.Output(), "usage:", filepath.Base(set.Name()), "[flags]", strings.Join(operands, " "))
		set.PrintDefaults()
	}
	var literal []string
	if i := slices.Index(args, "--"); i >= 0 {
		args, literal = args[:i], args[i+1:]
	}
	for rest := partDefinitions(set, args); len(rest) > 0; {
		if err := set.Parse(rest); err != nil {
			return nil, nil, err
		}
		n := min(set.NArg(), 1)
		values, rest = append(values, set.Args()[:n]...), set.Args()[n:]
	}
	values = append(values, literal...)
	open := len(operands) > 0 && strings.HasSuffix(operands[len(operands)-1], "...")
	if len(values) < len(operands) || len(values) > len(operands) && !open {
		set.Usage()
		return nil, nil, flag.ErrHelp
	}
	return runOption(given.addTo), values, set.Parse(append([]string{"--"}, values...)) // for flag.Args
}

// partDefinitions makes two arguments of Hadoop's -Dkey=value.
func partDefinitions(set *flag.FlagSet, args []string) (parted []string) {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if strings.HasPrefix(name, "-D") && set.Lookup(name[1:]) == nil {
			parted = append(parted, "-D", arg[2:])
		} else {
			parted = append(parted, arg)
		}
	}
	return parted
}

// addTo sets the options that the flags gave, and leaves the others.
func (given runOptions) addTo(o *runOptions) {
	o.local = o.local || given.local
	if given.queue != "" {
		o.queue = given.queue
	}
	if given.keytab != "" || given.principal != "" {
		o.keytab, o.principal = given.keytab, given.principal
	}
	o.settings = layered(o.settings, given.settings)
}
