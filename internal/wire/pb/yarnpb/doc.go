// Package yarnpb holds the messages between a client and the ResourceManager.
package yarnpb
