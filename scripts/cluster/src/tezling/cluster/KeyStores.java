package tezling.cluster;

import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.apache.hadoop.conf.Configuration;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A certificate authority, and the stores and settings of a server and a client that trust it. */
final class KeyStores {
  private static final String PASSWORD = "store-password";
  private static final String AUTHORITY = "Mini cluster CA";

  private final Path dir;
  private final String type;
  private final KeyPair authorityKeys = newKeys();
  private final Certificate authority = certify(AUTHORITY, authorityKeys, AUTHORITY, authorityKeys);

  KeyStores(Path dir, String type) throws Exception {
    this.dir = dir;
    this.type = type;
  }

  /**
   * Writes ssl-server.xml beside the stores, and ssl-client.xml in confDir. Tez's tasks do not read
   * that file, so the site gets its settings too. The store "stranger" trusts another authority.
   */
  void write(Path confDir, Configuration site) throws Exception {
    Path trust = trustStore("trust", authority);
    KeyPair other = newKeys();
    trustStore("stranger", certify("Other CA", other, "Other CA", other));
    Launcher.write(settings("server", keyStore("localhost"), trust), dir.resolve("ssl-server.xml"));
    Configuration client = settings("client", keyStore("client"), trust);
    Launcher.write(client, confDir.resolve("ssl-client.xml"));
    client.forEach(setting -> site.setIfUnset(setting.getKey(), setting.getValue()));
  }

  private Configuration settings(String side, Path keys, Path trust) {
    Configuration conf = new Configuration(false);
    conf.set("ssl." + side + ".keystore.location", keys.toString());
    conf.set("ssl." + side + ".truststore.location", trust.toString());
    for (String store : new String[] {".keystore", ".truststore"}) {
      conf.set("ssl." + side + store + ".type", type);
      conf.set("ssl." + side + store + ".password", PASSWORD);
    }
    return conf;
  }

  private Path keyStore(String name) throws Exception {
    KeyPair keys = newKeys();
    Certificate[] chain = {certify(name, keys, AUTHORITY, authorityKeys), authority};
    KeyStore store = emptyStore();
    store.setKeyEntry(name, keys.getPrivate(), PASSWORD.toCharArray(), chain);
    return save(store, name);
  }

  private Path trustStore(String name, Certificate trusted) throws Exception {
    KeyStore store = emptyStore();
    store.setCertificateEntry(name, trusted);
    return save(store, name);
  }

  private KeyStore emptyStore() throws Exception {
    KeyStore store = KeyStore.getInstance(type);
    store.load(null, null);
    return store;
  }

  private Path save(KeyStore store, String name) throws Exception {
    Path file = dir.resolve(name + "." + type);
    try (OutputStream out = Files.newOutputStream(file)) {
      store.store(out, PASSWORD.toCharArray());
    }
    return file;
  }

  private static KeyPair newKeys() throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
    generator.initialize(2048);
    return generator.generateKeyPair();
  }

  private static Certificate certify(String name, KeyPair keys, String issuer, KeyPair issuerKeys)
      throws Exception {
    Instant now = Instant.now();
    X509v3CertificateBuilder builder =
        new JcaX509v3CertificateBuilder(
            new X500Name("CN=" + issuer),
            BigInteger.valueOf(System.nanoTime()).abs(),
            Date.from(now.minus(Duration.ofHours(1))),
            Date.from(now.plus(Duration.ofDays(30))),
            new X500Name("CN=" + name),
            keys.getPublic());
    if (name.equals(issuer)) {
      builder.addExtension(Extension.basicConstraints, true, new BasicConstraints(true));
    } else {
      GeneralNames hosts = new GeneralNames(new GeneralName(GeneralName.dNSName, name));
      builder.addExtension(Extension.subjectAlternativeName, false, hosts);
    }
    return new JcaX509CertificateConverter()
        .getCertificate(
            builder.build(
                new JcaContentSignerBuilder("SHA256withRSA").build(issuerKeys.getPrivate())));
  }
}
