package inspect

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// answersTo refuses what a web page can ask by DNS rebinding: a loopback connection under that page's own name.
func (in *Inspector) answersTo(r *http.Request) bool {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if local == nil || !address(local.String()).IsLoopback() {
		return true
	}
	name, ip := hostName(r.Host), address(r.Host)
	// A listener on every interface prints the unspecified address, which leads to loopback.
	return name == "localhost" || strings.HasSuffix(name, ".localhost") || ip.IsLoopback() || ip.IsUnspecified() ||
		slices.ContainsFunc(in.Hosts, func(host string) bool { return hostName(host) == name })
}

// hostName drops the port, and what else makes no difference to a name.
func hostName(host string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: host}).Hostname(), "."))
}

// address returns the zero address for a name.
func address(host string) netip.Addr {
	ip, _ := netip.ParseAddr(hostName(host))
	return ip
}
