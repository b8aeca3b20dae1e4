package cluster

import (
	"strings"
	"testing"

	"github.com/tezling/tezling/internal/site/sites"
)

func TestProxyUserMustBeAShortName(t *testing.T) {
	for _, name := range []string{"", "ann@EXAMPLE.COM", "hive/node"} {
		t.Setenv(sites.ProxyUserEnv, name)
		if _, err := siteWith(t).Login(); err == nil || !strings.Contains(err.Error(), sites.ProxyUserEnv) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestWhichTimelineServiceNeedsAToken(t *testing.T) {
	on := []string{timelinePrefix + "enabled=true", timelinePrefix + "http-authentication.type=kerberos"}
	for setting, want := range map[string]bool{
		"version=1.0f": true, "version=1.5": true, "version=2.0f": false, "versions=2.0f, 1.5f": true,
		"enabled=false": false, "http-authentication.type=simple": false,
	} {
		if got := timelineNeedsToken(siteWith(t, append(on, timelinePrefix+setting)...).Config); got != want {
			t.Errorf("%s: got %v", setting, got)
		}
	}
}
