package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/tezling/tezling/internal/admin"
	"github.com/tezling/tezling/internal/container/launch"
	"github.com/tezling/tezling/internal/site/bundles"
	"github.com/tezling/tezling/internal/site/sites"
)

// reporting is the flag of every command that reports.
type reporting struct {
	JSON bool `name:"json" help:"Print JSON."`
}

func (r reporting) print(std console, report fmt.Stringer) error {
	if !r.JSON {
		_, err := io.WriteString(std.out, report.String())
		return err
	}
	encoder := json.NewEncoder(std.out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(report)
}

// siteFlags are those of every command that uses the cluster.
type siteFlags struct {
	Define    []string `short:"D" sep:"none" placeholder:"KEY=VALUE" help:"Override a setting of the site's, as a job would."`
	Keytab    string   `placeholder:"FILE" env:"KRB5KEYTAB" help:"Log in to Kerberos with this keytab, not with the ticket of kinit."`
	Principal string   `placeholder:"NAME" env:"KRB5PRINCIPAL" help:"The Kerberos principal, if the keytab holds several. _HOST stands for this machine."`
}

func (f siteFlags) load() (*admin.Site, error) {
	site, err := sites.Load(os.Getenv("HADOOP_CONF_DIR"), os.Getenv("TEZ_CONF_DIR"), f.Define)
	if err != nil {
		return nil, err
	}
	site.Keytab, site.Principal = f.Keytab, f.Principal
	return &admin.Site{Site: site}, nil
}

// loadWithHive also reads hive-site.xml, if there is one.
func (f siteFlags) loadWithHive() (*admin.Site, error) {
	site, err := f.load()
	if err != nil {
		return nil, err
	}
	env := admin.HiveEnv{Home: os.Getenv("HIVE_HOME"), ConfDir: os.Getenv("HIVE_CONF_DIR"), AuxJars: os.Getenv("HIVE_AUX_JARS_PATH")}
	return site, site.WithHive(env, os.Getenv("HADOOP_CONF_DIR"))
}

// bundleFlags are those of every command that makes a bundle.
type bundleFlags struct {
	Binary string `placeholder:"FILE" help:"A Linux build of tezling to bundle. The default is this program, or on macOS the tezling-linux-amd64 beside it."`
}

func (f bundleFlags) pack() (*bundles.Bundle, error) {
	return bundles.New(f.Binary, launch.Version())
}

const hiveHelp = `Hive's settings come from the hive-site.xml in HIVE_CONF_DIR or HIVE_HOME/conf. `

const siteHelp = `The cluster's settings come from HADOOP_CONF_DIR and TEZ_CONF_DIR. With Kerberos, the login is a token in HADOOP_TOKEN_FILE_LOCATION, --keytab, or the ticket of kinit. Without, the user is HADOOP_USER_NAME, or else yours.`
