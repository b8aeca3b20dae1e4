package main

type bundleCommand struct {
	Archive string `arg:"" placeholder:"OUT.tar.gz" help:"Where to write the archive."`
	bundleFlags
}

func (bundleCommand) Help() string {
	return `This is the archive that install uploads and tez.aux.uris names. It needs no cluster.

Example:

    tezling bundle tezling.tar.gz && hdfs dfs -put tezling.tar.gz /apps/`
}

func (c *bundleCommand) Run() error {
	bundle, err := c.pack()
	if err != nil {
		return err
	}
	return bundle.Save(c.Archive)
}
