//! Helpers that make a TLS certificate for loopback, and find a free port.

use std::{fs, net::TcpListener, path::Path};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

pub struct Authority {
    pub pem: String,
}

impl Authority {
    /// Creates a certificate authority, and writes its `ca.pem` and a server's `fullchain.pem` and
    /// `key.pem`.
    pub fn new(folder: &Path) -> Self {
        let mut own = CertificateParams::default();
        own.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        own.distinguished_name.push(DnType::CommonName, "Test authority");
        let (issuer, key) = (
            CertifiedIssuer::self_signed(own, KeyPair::generate().unwrap()).unwrap(),
            KeyPair::generate().unwrap(),
        );
        let server = CertificateParams::new(["127.0.0.1".into(), "localhost".into()])
            .unwrap()
            .signed_by(&key, &issuer)
            .unwrap();
        fs::create_dir_all(folder).unwrap();
        for (name, text) in
            [("ca", issuer.pem()), ("fullchain", server.pem()), ("key", key.serialize_pem())]
        {
            fs::write(folder.join(format!("{name}.pem")), text).unwrap();
        }
        Self { pem: issuer.pem() }
    }
}

/// Finds a free port for a server that cannot pick its own. It is below the ephemeral range, so no
/// outgoing connection takes it meanwhile.
pub fn free_port() -> u16 {
    let is_free = |port: &u16| TcpListener::bind(("127.0.0.1", *port)).is_ok();
    std::iter::repeat_with(|| rand::random_range(10_000..30_000)).find(is_free).unwrap()
}
