package s3

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/endpointcreds"

	"github.com/tezling/tezling/internal/fs/vfs"
)

// source is a place where credentials may be.
type source string

const (
	sessionKeys   source = "the settings, with a session token"
	plainKeys     source = "the settings"
	environment   source = "the environment"
	containerRole source = "the container's role"
	instanceRole  source = "the instance's role"
	anonymous     source = "none"
)

const (
	hadoop = "org.apache.hadoop.fs.s3a."
	sdk1   = "com.amazonaws.auth."
	sdk2   = "software.amazon.awssdk.auth.credentials."
)

// providers has the sources of Java's classes.
var providers = map[string][]source{
	hadoop + "TemporaryAWSCredentialsProvider":      {sessionKeys},
	hadoop + "SimpleAWSCredentialsProvider":         {plainKeys},
	hadoop + "AnonymousAWSCredentialsProvider":      {anonymous},
	hadoop + "auth.IAMInstanceCredentialsProvider":  {containerRole, instanceRole},
	sdk1 + "EC2ContainerCredentialsProviderWrapper": {containerRole, instanceRole},
	sdk1 + "InstanceProfileCredentialsProvider":     {instanceRole},
	sdk1 + "EnvironmentVariableCredentialsProvider": {environment},
	sdk2 + "EnvironmentVariableCredentialsProvider": {environment},
	sdk2 + "ContainerCredentialsProvider":           {containerRole},
	sdk2 + "InstanceProfileCredentialsProvider":     {instanceRole},
	sdk2 + "AnonymousCredentialsProvider":           {anonymous},
}

// chain finds credentials in the first of its sources that has any.
type chain struct {
	pool    *Pool
	key     string // of the setting that lists them
	sources []source
	own     aws.Credentials // from the settings
}

func readChain(pool *Pool, c bucketConf) (*chain, error) {
	// A key store's entries would come before the settings.
	for _, only := range [][2]string{{"hadoop.security.credential.provider.path", ""}, {"hadoop.security.credential.clear-text-fallback", "true"}} {
		if err := vfs.Require(c.Conf, only[0], only[1]); err != nil {
			return nil, err
		}
	}
	found := &chain{pool: pool, key: c.key("aws.credentials.provider")}
	found.own = aws.Credentials{AccessKeyID: c.secret("access.key"), SecretAccessKey: c.secret("secret.key"), SessionToken: c.secret("session.token")}
	for _, class := range c.Strings(found.key) {
		if providers[class] == nil && class != "" {
			return nil, vfs.Unsupportedf("%s names %s, which has no Go twin", found.key, class)
		}
		found.sources = append(found.sources, providers[class]...)
	}
	if found.sources == nil {
		found.sources = []source{sessionKeys, plainKeys, environment, containerRole, instanceRole}
	}
	return found, nil
}

var errAbsent = errors.New("there are none")

// retrieve returns credentials without keys for requests that are not signed.
func (c *chain) retrieve(ctx context.Context) (aws.Credentials, error) {
	var failures error
	for _, s := range c.sources {
		found, err := c.ask(ctx, s)
		if err == nil {
			return found, nil
		}
		if !errors.Is(err, errAbsent) {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", s, err))
		}
	}
	// The library has tried a role's server several times already.
	err := fmt.Errorf("%w: there are no credentials for S3 where %s looks; set fs.s3a.access.key and fs.s3a.secret.key", fs.ErrPermission, c.key)
	if failures != nil {
		err = fmt.Errorf("%w; %v", err, failures) // not wrapped, or a missing file would pass for a missing object
	}
	return aws.Credentials{}, err
}

func (c *chain) ask(ctx context.Context, s source) (aws.Credentials, error) {
	keys := credentials.StaticCredentialsProvider{Value: c.own}
	switch s {
	case anonymous:
		return aws.Credentials{}, nil
	case containerRole, instanceRole:
		role, err := c.pool.role(s)
		if err != nil {
			return aws.Credentials{}, err
		}
		return role.Retrieve(ctx)
	case sessionKeys:
		if c.own.SessionToken == "" {
			return aws.Credentials{}, errAbsent
		}
	case plainKeys:
		keys.Value.SessionToken = ""
	case environment:
		keys = credentials.NewStaticCredentialsProvider(variable("AWS_ACCESS_KEY_ID"), variable("AWS_SECRET_ACCESS_KEY"), variable("AWS_SESSION_TOKEN"))
	}
	if !keys.Value.HasKeys() {
		return aws.Credentials{}, errAbsent
	}
	return keys.Retrieve(ctx)
}

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// newRole returns credentials that are renewed before they expire.
func newRole(s source) (*aws.CredentialsCache, error) {
	early := func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = 4 * time.Minute }
	if s == instanceRole {
		return aws.NewCredentialsCache(ec2rolecreds.New(), early), nil
	}
	address, err := containerEndpoint()
	if err != nil {
		return nil, err
	}
	authorize := func(o *endpointcreds.Options) {
		o.AuthorizationTokenProvider = endpointcreds.TokenProviderFunc(containerToken)
	}
	return aws.NewCredentialsCache(endpointcreds.New(address, authorize), early), nil
}

// containerEndpoint returns where ECS or EKS serves a container's role.
func containerEndpoint() (string, error) {
	const ecs, eks, eks6, fullKey = "169.254.170.2", "169.254.170.23", "fd00:ec2::23", "AWS_CONTAINER_CREDENTIALS_FULL_URI"
	if path := variable("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI"); path != "" {
		return "http://" + ecs + "/" + strings.TrimPrefix(path, "/"), nil
	}
	address := variable(fullKey)
	if address == "" {
		return "", errAbsent
	}
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "https" && !net.ParseIP(u.Hostname()).IsLoopback() && !slices.Contains([]string{"localhost", ecs, eks, eks6}, u.Hostname()) {
		return "", fmt.Errorf("%s must be a URL of this machine, or use HTTPS", fullKey)
	}
	return address, nil
}

func containerToken() (string, error) {
	file := variable("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE")
	if token := variable("AWS_CONTAINER_AUTHORIZATION_TOKEN"); token != "" || file == "" {
		return token, nil
	}
	token, err := os.ReadFile(file)
	return strings.TrimSpace(string(token)), err
}
