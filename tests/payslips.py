"""An invented payslip, as text."""

PAYSLIP = """RECIBO DE SALARIOS

Empresa: Gestoría Demo, S.L.
CIF B87654323

Trabajador: Noa Prueba Rey
NIF Y9990011K
Periodo de liquidación: {period}

Salario base    1.600,00
Total devengado    1.600,00
Contingencias comunes    4,70 %    75,20
Desempleo    1,55 %    24,80
Total aportaciones    100,00
{more}
Retención IRPF    10,00 %    160,00
Líquido a percibir    {net}

Base sujeta a retención del IRPF    {base}
Aportación de la empresa, contingencias comunes    377,60
"""


def payslip(period="julio de 2026", more="", net="1.340,00", base="1.600,00"):
    return PAYSLIP.format(period=period, more=more, net=net, base=base)
